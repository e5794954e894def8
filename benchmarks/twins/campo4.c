/* Campo 4 between four searches, under the default rules. Cards and moves are numbered as in the game's own files.
   A hand is one word with a hexadecimal digit for each kind of card. */
#include "common.h"

enum { KEEPER, DEFENDER, FORWARD, REFEREE, VAR, BENCH, BARRIER, FOUL };
enum {
    BUILD = 0,
    SEND_OFF = 4,
    PASS_FOUL = 8,
    TAKE_BALL = 12,
    RAISE,
    BLOCK,
    ALLOW,
    STEAL,
    CANCEL = 32,
    BENCHED = 64,
    PASS = 128
};
enum { PLAYING, OVER, UNFINISHED };
enum {
    EVERYONE = 15,
    BUILDS = 15,
    GOAL_WORTH = 25,
    HAND_SIZE = 3,
    GOAL_PARTS = 3,
    MOST_TURNS = 1000,
    MOST_MOVES = 128
};
static const word PLAYS_OF[8] = {0x400F, 0xFFFF0000, 0x1000, 0xF0, 0xFFFF00000000, 0, 0x2000, 0xF00};
static const word BENCH_PLAYS = 0xFFFF500F, DISCARDED_PLAYS = 0xFFFFFFFFD00F, SCORING_BALLS = 0x8421;
static const unsigned DIGITS = 0x11111111, DISCARDABLE = 0x0FFFFFFF, BLOCKERS = 15 << 4 * KEEPER | 15 << 4 * BENCH;
static const int DECK_MIX[8] = {10, 9, 14, 4, 4, 4, 4, 1};

/* Apart from the arrays, so that the compiler keeps these in registers. */
typedef struct {
    unsigned seat, turns, over, balls_out, parts_turned, answering, victim, wanted;
    unsigned complete, empty_handed, behind_barrier, sent_off, foul_shown, foul_locked;
    unsigned cards_left, discarded, reshuffled, balls_left, balls_under;
} Counts;
typedef struct {
    unsigned hand[4];
    int worth[4];
    uint8_t balls[16], out_of_deck[4], parts[4], ball_deck[24], deck[64], discards[64];
} Piles;

static word BY_CARD[256], BY_ANY[256], BALLS_AT[16], WISHES[4][16][8];
static uint8_t CARD_OF[PASS];

__attribute__((constructor)) static void fill_tables(void) {
    for (int kinds = 0; kinds < 256; kinds++) {
        BY_CARD[kinds] = 1 << ALLOW;
        for (int card = 0; card < 8; card++) BY_CARD[kinds] |= kinds >> card & 1 ? PLAYS_OF[card] : 0;
        BY_ANY[kinds] = BY_CARD[kinds] | (kinds >> BENCH & 1 ? BENCH_PLAYS : 0);
    }
    memset(CARD_OF + BENCHED, BENCH, BENCHED);
    for (int card = 0; card < 8; card++)
        for (word plays = PLAYS_OF[card]; plays; plays &= plays - 1) CARD_OF[lowest_bit(plays)] = card;
    for (word threats = 0; threats < 16; threats++) {
        BALLS_AT[threats] = _pdep_u64(threats, 0x1111) * 15;
        for (int seat = 0; seat < 4; seat++) {
            word mine = 0x1111 << seat, theirs = SCORING_BALLS & ~mine, goals = SCORING_BALLS & BALLS_AT[threats];
            word wishes[8] = {threats << PASS_FOUL,      mine << STEAL,       goals << STEAL,
                              goals << CANCEL,           threats << SEND_OFF, theirs << STEAL | theirs << CANCEL,
                              BALLS_AT[threats] << STEAL};
            memcpy(WISHES[seat][threats], wishes, sizeof wishes);
        }
    }
}

INLINE unsigned one(int card) { return 1u << 4 * card; }
INLINE unsigned cards_in(unsigned hand) { return hand * DIGITS >> 28; }
INLINE unsigned kinds_in(unsigned hand) { return _pext_u32(hand | hand >> 1, DIGITS); }
INLINE unsigned mover(Counts *c) { return c->answering ? c->victim : c->seat; }
INLINE void discard(Counts *c, Piles *p, int card) { p->discards[c->discarded++] = card; }

INLINE unsigned draw(Counts *c, Piles *p, word *stream) {
    if (__builtin_expect(!c->cards_left, 0))
        memcpy(p->deck, p->discards, sizeof p->deck), c->cards_left = c->discarded, c->discarded = 0, c->reshuffled = 1;
    word place = below(stream, c->cards_left--);
    int card = p->deck[place];
    p->deck[place] = p->deck[c->cards_left];
    return one(card);
}

INLINE void gain_ball(Counts *c, Piles *p, int seat, int colour) {
    p->balls[4 * seat + colour]++, p->worth[seat] += 1 + GOAL_WORTH * (seat == colour), p->out_of_deck[colour]++;
    c->balls_out |= 1 << (4 * seat + colour);
}

INLINE void lose_ball(Counts *c, Piles *p, int seat, int colour) {
    c->balls_out &= ~((--p->balls[4 * seat + colour] == 0) << (4 * seat + colour));
    p->worth[seat] -= 1 + GOAL_WORTH * (seat == colour), p->out_of_deck[colour]--;
}

INLINE int standing(Piles *p, int seat, unsigned fouled) {
    return p->worth[seat] - (-((fouled >> seat & 1) & (p->worth[seat] >= GOAL_WORTH)) & (GOAL_WORTH + 1));
}

/* Gives the hand after it. */
INLINE unsigned play_card(Counts *c, Piles *p, unsigned hand, word move, word *stream) {
    int card = CARD_OF[move], play = move % BENCHED, target = play & 3, holder = play >> 2 & 3,
        builds = play < SEND_OFF;
    p->discards[c->discarded] = card, c->discarded += DISCARDED_PLAYS >> play & 1;
    c->sent_off |= 1ULL << play >> SEND_OFF & EVERYONE, c->behind_barrier |= (play == RAISE) << c->seat;
    c->parts_turned += builds, c->complete |= ((p->parts[target] += builds) == GOAL_PARTS) << target;
    if (play >= CANCEL) {
        lose_ball(c, p, holder, target);
        p->ball_deck[c->balls_left++] = p->ball_deck[c->balls_under];
        for (int place = c->balls_under++; place; place--) p->ball_deck[place] = p->ball_deck[place - 1];
        p->ball_deck[0] = target;
    } else if (play >= STEAL) {
        if ((c->complete & ~c->sent_off) >> holder & ((p->hand[holder] & BLOCKERS) > 0))
            c->answering = 1, c->victim = holder, c->wanted = target;
        else
            lose_ball(c, p, holder, target), gain_ball(c, p, c->seat, target);
    } else if (play == TAKE_BALL) {
        unsigned last = --c->balls_left, under = c->balls_under;
        unsigned place = last < under ? (c->balls_under = last) : under + below(stream, last + 1 - under);
        int colour = p->ball_deck[place];
        p->ball_deck[place] = p->ball_deck[last];
        gain_ball(c, p, c->seat, colour);
    } else if (play >> 2 == PASS_FOUL >> 2) {
        unsigned theirs = p->hand[target], place = below(stream, cards_in(theirs));
        unsigned taken =
            _blsi_u32((theirs + 7 - place) * DIGITS & 8 * DIGITS) >> 3; /* the first running sum past `place` */
        p->hand[target] += one(FOUL) - taken, hand += taken, c->foul_shown = c->foul_locked = 1 << target;
    }
    return hand - one(card);
}

INLINE void end_turn(Counts *c, Piles *p) {
    for (;; discard(c, p, REFEREE), c->sent_off ^= 1 << c->seat) {
        c->foul_locked &= ~(1 << c->seat);
        if (++c->turns >= MOST_TURNS) {
            c->over = UNFINISHED;
            return;
        }
        c->seat = (c->seat + 1) % 4;
        p->discards[c->discarded] = BARRIER, c->discarded += c->behind_barrier >> c->seat & 1;
        c->behind_barrier &= ~(1 << c->seat);
        if (!(c->sent_off >> c->seat & 1)) return;
    }
}

INLINE void play(Counts *c, Piles *p, word move, word *stream) {
    unsigned hand = p->hand[c->seat];
    if (move >= PASS) {
        hand -= move - PASS;
        for (move -= PASS; move; move -= one(lowest_bit(move) / 4)) discard(c, p, lowest_bit(move) / 4);
    } else if (c->answering) {
        c->answering = 0;
        if (move == ALLOW)
            lose_ball(c, p, c->victim, c->wanted), gain_ball(c, p, c->seat, c->wanted);
        else
            discard(c, p, CARD_OF[move]), c->empty_handed |= !(p->hand[c->victim] -= one(CARD_OF[move])) << c->victim;
    } else {
        p->hand[c->seat] = hand = play_card(c, p, hand, move, stream);
        if (c->answering) return;
        if (c->complete == EVERYONE) {
            c->turns++, c->over = OVER;
            return;
        }
    }
    for (int held = cards_in(hand); held < HAND_SIZE; held++) hand += draw(c, p, stream);
    p->hand[c->seat] = hand, c->empty_handed &= ~(1 << c->seat);
    end_turn(c, p);
}

INLINE word open_plays(Counts *c) {
    unsigned me = 1 << c->seat, rivals = EVERYONE ^ me, exposed = rivals & ~c->behind_barrier;
    return ((me | (c->complete & me ? exposed : 0)) & ~c->complete) | (c->balls_left > 0) << TAKE_BALL | 1 << RAISE |
           (c->balls_out & BALLS_AT[exposed]) << STEAL | (c->balls_out & BALLS_AT[exposed | me]) << CANCEL |
           (exposed & ~c->sent_off) << SEND_OFF | (c->foul_locked & me ? 0 : rivals & ~c->empty_handed) << PASS_FOUL;
}

INLINE int list_moves(Counts *c, Piles *p, unsigned *moves) {
    unsigned hand = p->hand[mover(c)], kinds = kinds_in(hand), whole = hand & DISCARDABLE, count = 0;
    word open = c->answering ? 1 << BLOCK | 1 << ALLOW : open_plays(c);
    for (word plays = open & BY_CARD[kinds]; plays; plays &= plays - 1) moves[count++] = lowest_bit(plays);
    for (word plays = kinds >> BENCH & 1 ? open & BENCH_PLAYS : 0; plays; plays &= plays - 1)
        moves[count++] = lowest_bit(plays) + BENCHED;
    if (c->answering) return count;
    for (unsigned bundle = whole, first; bundle; bundle += (whole & (first - 1)) - first)
        moves[count++] = PASS + bundle, first = one(lowest_bit(bundle) / 4);
    moves[count++] = PASS;
    return count;
}

INLINE word playout_move(Counts *c, Piles *p, word *stream) {
    int me = c->seat, heights[3], best = 0, threats = 0;
    unsigned hand = p->hand[mover(c)], kinds = kinds_in(hand), fouled = c->foul_shown | hand >> 4 * FOUL << me;
    if (c->answering)
        return c->wanted != c->victim && c->wanted != c->seat ? ALLOW : kinds >> KEEPER & 1 ? BLOCK : BLOCK + BENCHED;
    UNROLLED for (int rival = 0; rival < 3; rival++)
        heights[rival] = standing(p, (me + 1 + rival) & 3, fouled),
        best = heights[rival] > best ? heights[rival] : best;
    UNROLLED for (int rival = 0; rival < 3; rival++)
        threats |= (heights[rival] == best) << ((me + 1 + rival) & 3);
    word winning = -(word)(standing(p, me, fouled) >= best + (me > lowest_bit(threats)));
    word last_part = -(word)(c->parts_turned == 4 * GOAL_PARTS - 1), offered = open_plays(c) & BY_ANY[kinds], plays = 0;
    const word *fixed = WISHES[me][threats];
    word wishes[14] = {winning & last_part & BUILDS,
                       fixed[0],
                       PLAYS_OF[FOUL],
                       fixed[1] & ~(BALLS_AT[c->complete & ~c->sent_off] << STEAL),
                       fixed[1],
                       ~last_part & 1 << me,
                       winning & BUILDS,
                       fixed[2],
                       fixed[3],
                       fixed[4],
                       (p->out_of_deck[me] < 3) << TAKE_BALL,
                       fixed[5],
                       fixed[6],
                       (p->balls[5 * me] > 0) << RAISE};
    UNROLLED for (int place = 13; place >= 0; place--) /* a compiler would branch */
        __asm__("and %2, %1; cmovnz %1, %0" : "+&r"(plays), "+&r"(wishes[place]) : "r"(offered) : "cc");
    if (!plays) return PASS + (hand & DISCARDABLE) - (kinds >> BENCH & 1 ? one(BENCH) : kinds >> KEEPER & 1);
    word move = lowest_bit(any_member(plays, stream));
    return move + (~BY_CARD[kinds] >> move & 1) * BENCHED;
}

INLINE int winner(Counts *c, Piles *p) {
    int best = -1, leader = 0;
    UNROLLED for (int seat = 0; seat < 4; seat++) {
        int height = standing(p, seat, p->hand[seat] >> 4 * FOUL << seat);
        leader = height > best ? seat : leader, best = height > best ? height : best;
    }
    return c->over == OVER ? leader : -1;
}

typedef struct {
    double mean, doubt;
    word key;
    int visits, offered;
} Node; /* the key is its parent, seat and move */
static Node nodes[1 << 16];
static uint16_t slots[1 << 16];
static int used;

INLINE int child_of(word at, word seat, word move) {
    word key = at << 34 | seat << 32 | move;
    for (uint16_t slot = key * GOLDEN >> 48;; slot++) {
        if (!slots[slot]) return nodes[used] = (Node){.key = key}, slots[slot] = used++;
        if (nodes[slots[slot]].key == key) return slots[slot];
    }
}

INLINE int child_to_try(Counts *c, Piles *p, int at, word *stream) {
    unsigned moves[MOST_MOVES];
    int count = list_moves(c, p, moves), best = 0, level = 0;
    double highest = -1;
    for (int place = 0; place < count; place++) {
        int index = child_of(at, mover(c), moves[place]), offered = ++nodes[index].offered;
        double bound = nodes[index].visits ? nodes[index].mean + URGE[offered] * nodes[index].doubt : INFINITY;
        if (bound > highest)
            best = index, highest = bound, level = 1;
        else if (bound == highest)
            best = below(stream, ++level) ? best : index;
    }
    return best;
}

/* The half of a re-deal that is the same in every simulation. Gives whether the foul must go to a rival. */
static int take_back_unseen(Counts *c, Piles *p, int me, int *owed) {
    int unseen[8] = {0};
    while (c->cards_left) unseen[p->deck[--c->cards_left]]++;
    for (int seat = 0; seat < 4; seat++) {
        unsigned hidden = seat == me ? 0 : p->hand[seat] & (c->foul_shown ? DISCARDABLE : ~0u);
        p->hand[seat] -= hidden, owed[seat] = cards_in(hidden);
        for (int card = 0; card < 8; card++) unseen[card] += hidden >> 4 * card & 15;
    }
    int is_foul_held = unseen[FOUL] && c->reshuffled;
    for (int card = 0; card < 8 - is_foul_held; card++)
        while (unseen[card]--) p->deck[c->cards_left++] = card;
    return is_foul_held;
}

static void search(Counts counts, Piles piles, int simulations, word *own_stream) {
    word stream = *own_stream;
    int owed[4], is_foul_held = take_back_unseen(&counts, &piles, mover(&counts), owed);
    used = 1, memset(slots, 0, sizeof slots);
    for (int simulation = 0; simulation < simulations; simulation++) {
        Counts c = counts;
        Piles p = piles;
        int path[MOST_SIMULATIONS], depth = 0, at = 0, holder = -1;
        if (is_foul_held) {
            for (int place = below(&stream, owed[0] + owed[1] + owed[2] + owed[3]); place >= 0;)
                place -= owed[++holder];
            p.hand[holder] += one(FOUL);
        }
        for (int seat = 0; seat < 4; seat++)
            for (int left = owed[seat] - (seat == holder); left; left--) p.hand[seat] += draw(&c, &p, &stream);
        while (!c.over && (!at || nodes[at].visits))
            path[depth++] = at = child_to_try(&c, &p, at, &stream), play(&c, &p, (unsigned)nodes[at].key, &stream);
        while (!c.over) play(&c, &p, playout_move(&c, &p, &stream), &stream);
        for (int won = winner(&c, &p); depth--;) {
            Node *node = nodes + path[depth];
            double doubt = node->doubt = DOUBT[++node->visits];
            node->mean += (((int)(node->key >> 32 & 3) == won) - node->mean) * doubt * doubt;
        }
    }
    *own_stream = stream;
}

static unsigned most_visited(int seat, const unsigned *moves, int count) {
    const Node *best = nodes + child_of(0, seat, moves[0]);
    for (int place = 1; place < count; place++) {
        const Node *child = nodes + child_of(0, seat, moves[place]);
        if (child->visits > best->visits || (child->visits == best->visits && child->mean > best->mean)) best = child;
    }
    return best->key;
}

long play_games(word key, long games, int simulations, double *lengths, double *first_shares) {
    long simulated = 0;
    for (long game = 0; game < games; game++) {
        word chance = branch(branch(key, game), -1), streams[4];
        Counts c = {0};
        Piles p = {0};
        for (int card = 0; card < 8; card++)
            for (int copy = 0; copy < DECK_MIX[card]; copy++) p.deck[c.cards_left++] = card;
        for (; c.balls_left < 24; c.balls_left++) p.ball_deck[c.balls_left] = c.balls_left / 6;
        for (int seat = 0; seat < 4; seat++) {
            streams[seat] = branch(branch(key, game), seat);
            for (int held = 0; held < HAND_SIZE; held++) p.hand[seat] += draw(&c, &p, &chance);
        }
        while (!c.over) {
            unsigned moves[MOST_MOVES];
            int count = list_moves(&c, &p, moves);
            if (count > 1) search(c, p, simulations, streams + mover(&c)), simulated += simulations;
            play(&c, &p, count > 1 ? most_visited(mover(&c), moves, count) : moves[0], &chance);
        }
        lengths[game] = c.turns, first_shares[game] = c.over == OVER ? winner(&c, &p) == 0 : NAN;
    }
    return simulated;
}
