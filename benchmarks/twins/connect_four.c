/* Connect Four between random bots or searches. `last` holds the discs of the seat that has just moved. */
#include "common.h"

static const word BOTTOM = 0x40810204081, TOP = BOTTOM << 5, BOARD = BOTTOM * 63;
static const word COLUMN[7] = {63, 63ULL << 7, 63ULL << 14, 63ULL << 21, 63ULL << 28, 63ULL << 35, 63ULL << 42};
enum { UNPROVED, FIRST_WINS, SECOND_WINS, DRAWN };
static const double SHARE[2][4] = {{0, 1, 0, 0.5}, {0, 0, 1, 0.5}};

typedef struct {
    word filled, last;
} Board;

INLINE int has_four(word discs) {
    __m256i pairs = _mm256_set1_epi64x(discs);
    pairs &= _mm256_sllv_epi64(pairs, _mm256_set_epi64x(1, 6, 7, 8));
    return !_mm256_testz_si256(pairs, _mm256_sllv_epi64(pairs, _mm256_set_epi64x(2, 12, 14, 16)));
}

INLINE word landing(Board board) { return (board.filled + BOTTOM) & BOARD; }
INLINE Board dropped(Board board, word cell) {
    return (Board){board.filled | cell, board.last ^ (board.filled | cell)};
}
INLINE word in_any_column(Board board, word *stream) {
    return _blsi_u64((board.filled + BOTTOM) & COLUMN[below(stream, 7)]);
}

INLINE Board after_random_move(Board board, word *stream) {
    return dropped(board, board.filled & TOP ? any_member(landing(board), stream) : in_any_column(board, stream));
}

/* Nobody has a line, and no column is full, before the seventh move. */
INLINE long random_game(word first, word second, int *won) {
    Board board = {0, 0};
    UNROLLED for (int move = 0; move < 6; move++)
        board = dropped(board, in_any_column(board, move % 2 ? &second : &first));
    for (long made = 6;; made += 2) {
        board = after_random_move(board, &first);
        if ((*won = has_four(board.last))) return made + 1;
        board = after_random_move(board, &second);
        if ((*won = has_four(board.last)) || board.filled == BOARD) return made + 2;
    }
}

/* A node keeps its board, so the way down plays no move. */
typedef struct {
    double mean, doubt;
    word move;
    Board board;
    int proved, visits, parent, first, favourite;
    uint8_t count, tried;
} __attribute__((aligned(64))) Node;
static Node nodes[7 * MOST_SIMULATIONS + 1];

INLINE int favourite_of(const Node *node) {
    double urge = URGE[node->visits], highest = -1;
    int best = 0;
    for (int index = node->first; index < node->first + node->count; index++) {
        double bound = nodes[index].mean + urge * nodes[index].doubt;
        __asm__("vucomisd %1, %2; cmova %3, %0; vmaxsd %1, %2, %1" /* a compiler would branch */
                : "+r"(best), "+x"(highest)
                : "x"(bound), "r"(index)
                : "cc");
    }
    return best;
}

INLINE int fresh_child(int at, int *used, word *stream) {
    Node *node = nodes + at;
    if (!node->first) {
        node->first = *used;
        for (word cells = landing(node->board); cells; cells &= cells - 1) nodes[(*used)++].move = _blsi_u64(cells);
        node->count = *used - node->first;
    }
    int index = node->first + node->tried, other = index + below(stream, node->count - node->tried);
    word move = nodes[other].move;
    nodes[other].move = nodes[index].move;
    nodes[index] = (Node){.move = move, .board = dropped(node->board, move), .parent = at};
    node->tried++;
    return index;
}

static int forced_result(const Node *node) {
    if (node->tried < node->count) return UNPROVED;
    const Node *best = nodes + node->first;
    for (const Node *child = best; child < nodes + node->first + node->count; child++) {
        if (!child->proved) return UNPROVED;
        if (child->mean > best->mean) best = child;
    }
    return best->proved;
}

static void prove(Node *node, int seat, int result) {
    for (; result; seat ^= 1) {
        node->proved = result, node->favourite = 0, node->mean = SHARE[seat][result];
        if (node == nodes) return;
        if (node->mean < 1) result = forced_result(nodes + node->parent);
        node = nodes + node->parent;
    }
}

static int is_better_tried(const Node *one, const Node *other) {
    return one->visits > other->visits || (one->visits == other->visits && one->mean > other->mean);
}

static word best_move(void) {
    const Node *best = 0;
    double highest = -1;
    for (const Node *child = nodes + nodes->first; child < nodes + nodes->first + nodes->tried; child++) {
        double rank = child->proved && (child->mean == 0 || nodes->proved) ? child->mean : 0.5;
        if (rank > highest || (rank == highest && is_better_tried(child, best))) best = child, highest = rank;
    }
    return best->move;
}

static word search(Board start, int me, int simulations, word *own_stream) {
    word stream = *own_stream;
    int used = 1;
    nodes[0] = (Node){.board = start};
    while (nodes->visits < simulations && !nodes->proved) {
        int at = 0, seat = me ^ 1, result; /* `seat` made the move that leads to `at` */
        for (;;) {
            while (nodes[at].favourite) at = nodes[at].favourite, seat ^= 1;
            if ((result = nodes[at].proved) || !nodes[at].first || nodes[at].tried < nodes[at].count) break;
            nodes[at].favourite = favourite_of(nodes + at);
        }
        if (!result) {
            at = fresh_child(at, &used, &stream), seat ^= 1;
            Board board = nodes[at].board;
            int made = 0, won;
            for (; !(won = has_four(board.last)) && board.filled != BOARD; made++)
                board = after_random_move(board, &stream);
            result = won ? FIRST_WINS + (seat + made) % 2 : DRAWN;
            if (!made) prove(nodes + at, seat, result);
        }
        for (Node *node = nodes + at;; node = nodes + node->parent, seat ^= 1) {
            double doubt = DOUBT[++node->visits];
            if (node->favourite) node->favourite = favourite_of(node);
            if (node == nodes) break;
            if (node->proved)
                node->doubt = doubt * 1e-6;
            else
                node->doubt = doubt, node->mean += (SHARE[seat][result] - node->mean) * doubt * doubt;
        }
    }
    *own_stream = stream;
    return best_move();
}

long play_games(word key, long games, int simulations, double *lengths, double *first_shares) {
    long simulated = 0;
    word next_key = branch(key, 0);
    for (long game = 0; game < games; game++) {
        word streams[2] = {branch(next_key, 0), branch(next_key, 1)};
        next_key = branch(key, game + 1);
        int won = 0;
        long made = simulations ? 0 : random_game(streams[0], streams[1], &won);
        for (Board board = {0, 0}; simulations && !won && board.filled != BOARD; made++) {
            word move = landing(board);
            if (count_bits(move) > 1)
                move = search(board, made % 2, simulations, streams + made % 2), simulated += nodes->visits;
            board = dropped(board, move), won = has_four(board.last);
        }
        lengths[game] = made, first_shares[game] = SHARE[0][won ? SECOND_WINS - made % 2 : DRAWN];
    }
    return simulated;
}
