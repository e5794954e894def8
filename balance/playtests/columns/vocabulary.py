"""What a column's header means, in English, Spanish, French and German."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from sims.sheets import Column
from sims.sheets.numbers import readings
from sims.sheets.words import fold, is_date, snake_case


class Meaning(NamedTuple):
    """A kind of column, and the seat that its header names, numbered as in the sheet."""

    kind: str
    seat: int | None = None


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# The words of a header are sorted and its filler is dropped, so "seat_winning" also stands for "The winning seat".
_PHRASES = {
    "game": """game match play playtest test partida juego partie jeu spiel id no nr num number n unnamed index""",
    "title": """title game_title game_name boardgame board_game boardgame_name titulo titre titel spielname
        played game_played we_played""",
    "date": """date day timestamp session night event table group fecha dia sesion mesa jour seance datum tag tisch
        played_date round ronda manche runde""",
    "players": """players player_count players_count playercount numplayers nplayers n_players n_player table_size seats
        group_size people pax jugadores n_jugadores joueurs n_joueurs spielerzahl spieleranzahl mitspieler personen
        participants participantes teilnehmer how_many_players""",
    "seat": """seat seat_order seating seating_order seat_position turn_order turnorder play_order player_order
        order_played turn_position start_position starting_position start_order starting_order asiento turno
        orden_turno orden_de_juego ordre_de_jeu orden_salida posicion_inicial siege ordre_tour ordre_passage
        position_depart sitz sitzplatz
        sitzposition zugreihenfolge spielreihenfolge spielerreihenfolge startposition startplatz""",
    # Either the turn order or the finishing order.
    "position": """position pos place order turn posicion orden lugar ordre platz reihenfolge""",
    "player": """player name player_name who person tester playtester jugador jugadora nombre nombre_jugador joueur
        joueuse nom prenom nom_joueur spieler spielerin spielername spieler_name""",
    "score": """score scores points point pts vp vps victory_points total points_scored puntos puntuacion puntaje pv
        puntos_victoria points_victoire punkte punktzahl punktestand siegpunkte gesamtpunkte endstand pkt
        final net net_score net_points grand_total overall overall_score sum suma somme summe gesamt""",
    "penalty": """penalty penalties penalty_points strokes minus_points penalizacion puntos_negativos penalites malus
        points_penalite strafpunkte minuspunkte""",
    "rank": """rank ranking placement placing finish finish_position finishing_position finishing_place finish_order
        finishing_order finish_place standing puesto clasificacion classement rang platzierung""",
    "win": """win won wins is_winner win_loss won_lost w_l victory result outcome gano victoria resultado gagne
        victoire resultat sieg gewonnen ergebnis""",
    "winner": """winner winners winner_s winning_player winner_name who_won player_won won_by victor winning_faction
        winning_role
        winner_faction winning_character ganador ganadora ganadores ganador_a jugador_ganador vencedor quien_gano
        gagnant gagnante gagnants gagnant_s joueur_gagnant vainqueur vainqueurs sieger siegerin gewinner gewinnerin""",
    "winning_seat": """winning_seat winning_seats winning_seat_s winner_seat winners_seat seat_won winning_position
        winner_position asiento_ganador siege_gagnant place_gagnante sieger_sitz gewinner_sitz siegersitz
        winner_turn_order winning_turn_order winner_start_position winner_starting_position winner_seat_order""",
    "winning_team": """winning_team winner_team winning_side equipo_ganador bando_ganador equipe_gagnante siegerteam
        gewinnerteam""",
    "starter": """starter start_player starting_player went_first who_went_first who_started started goes_first
        jugador_inicial empieza empezo quien_empezo commence startspieler
        who_starts who_goes_first starts first_turn first_move first_mover first_to_play moved_first played_first
        starting_seat start_seat""",
    "role": """role faction character race class hero nation civ civilization civilisation corporation leader deck clan
        house rol faccion personaje raza personnage peuple rolle fraktion volk charakter""",
    "team": """team side alliance equipo bando pareja equipe camp mannschaft seite""",
    "finished": """finished completed complete status terminada terminado completada estado terminee termine finie
        statut beendet abgeschlossen unfinished not_finished incomplete abandoned aborted abandonada abandonnee
        abgebrochen""",
    "length": """length turns rounds moves turns_played rounds_played turn_count round_count turnos rondas tours
        manches runden zuge rundenzahl""",
    "minutes": """minutes mins min duration time playtime play_time playing_time time_played hours minutos duracion
        tiempo horas duree temps heures minuten dauer spieldauer spielzeit zeit stunden""",
    "version": """version ver v rev revision build prototype proto edition ruleset rules variant iteration prototipo
        variante reglas regles regelversion spielversion regeln
        vers draft release patch rulebook rule_set rules_rev rules_revision rules_draft rules_edition rules_used""",
    "notes": """notes note comment comments remarks feedback location venue where colour color notas comentarios
        observaciones remarques commentaires couleur lieu notizen bemerkung bemerkungen kommentar anmerkungen ort
        farbe start end start_time end_time email""",
}
# These count only where no header says the same more plainly, and a number only where it is a score or a seat.
_LOOSE_PHRASES = {
    "game": "uuid table_id gameid matchid playid replay url",
    "date": "created_at played_at datetime",
    "players": "lineup line_up names who_played roster attendees",
    "seat": "initial_position initial_order player_position startpos seatorder",
    "player": "username user nick nickname handle participant competitor member playername agent bot gracz игрок",
    "score": "finalscore totalscore endgame_score wynik punkty очки",
    "win": "results",
    "winner": "winner_username zwyciezca победитель",
    "role": """commander army god spirit identity archetype power wonder tribe empire kingdom company family species
        factions roles characters decks races nations frakcja фракция""",
}
_LOOSE_FILLER = _words("match play player players is has did was used played chosen")
_FILLER = _words(
    "of the which what de del du la le d der des game juego partida jeu partie spiel total final finale end"
)
_NUMBERING = _words("number no nr num n nb nombre numero nummer anzahl id index")
_PLAYER_WORDS = _words("player p pl j jugador jugadora joueur spieler sp")
_SEAT_WORDS = _PLAYER_WORDS | _words("seat s asiento siege sitz sitzplatz turn")
_PLACE_WORDS = _words("place puesto lugar")
_TIME_UNITS = _words("min mins minutes minutos minuten hours horas heures stunden mm")
_ORDINALS = {
    word: number
    for number, words in enumerate(
        (
            "first one primer primero primera premier premiere erster erste",
            "second two segundo segunda deuxieme zweiter zweite",
            "third three tercer tercero tercera troisieme dritter dritte",
            "fourth four cuarto cuarta quatrieme vierter vierte",
            "fifth five quinto quinta cinquieme funfter funfte",
            "sixth six sexto sexta sixieme sechster sechste",
            "seventh seven septimo septieme siebter",
            "eighth eight octavo huitieme achter",
        ),
        1,
    )
    for word in words.split()
}
_ORDINAL_ENDING = re.compile(r"(?<=[0-9])(st|nd|rd|th|er|re|ere|eme|e|o|a|ro|do|to)(?![a-z])")
_KINDS = {tuple(sorted(phrase.split("_"))): kind for kind, text in _PHRASES.items() for phrase in text.split()}
_LOOSE_KINDS = {
    tuple(sorted(fold(phrase).split("_"))): kind for kind, text in _LOOSE_PHRASES.items() for phrase in text.split()
}
_SEATED = {"score", "penalty", "player", "rank", "win", "role", "team", "position"}


def header_meanings(columns: Iterable[Column], settled: Mapping[int, Meaning]) -> dict[Column, Meaning]:
    """What the headers say. `settled` holds meanings that are known already, by a column's place."""
    plain = {column: settled.get(column.place) or meaning(column.header) for column in columns}
    found = {column: meant for column, meant in plain.items() if meant}
    # A database numbers its rows and its players, and then names the game and the player elsewhere.
    are_ids = [own for own in found if snake_case(own.header) in ("id", "index", "player_id") and own.is_numeric]
    kinds = {meant.kind for column, meant in found.items() if column not in are_ids}
    kinds |= {"win", "winner"} if kinds & {"win", "winner", "winning_seat", "winning_player"} else set()
    kinds |= {"score", "player"} if "seated" in kinds else set()
    ids = [own for own, meant in found.items() if meant.kind == "game"]
    if "players" in kinds and "seat" not in kinds and not any(3 * len(own.values) <= 2 * len(own.cells) for own in ids):
        kinds |= {"player", "seat", "rank", "position"}  # each row is a game, so "Bot" is no row's player
    for column in (column for column, meant in plain.items() if meant is None and column.header and column.values):
        is_dated = all(map(is_date, column.values[:20]))
        meant = meaning(column.header, loosely=True) or (Meaning("date") if is_dated else None)
        if meant == Meaning("win") and column.is_numeric and not set(column.values) <= {"0", "1", "0.5"}:
            continue
        if (
            meant
            and meant.kind not in kinds
            and not (column.is_numeric and meant.kind in ("role", "player", "players"))
        ):
            found[column] = meant
            kinds.add(meant.kind)
    return {column: found[column] for column in plain if column in found}


@lru_cache(maxsize=4096)
def meaning(header: str, loosely: bool = False) -> Meaning | None:
    """What a header says that its column holds. The kind "seated" is a bare seat, whose cells must tell.

    >>> meaning("Puntos J2"), meaning("3rd player"), meaning("No. of players")
    (Meaning(kind='score', seat=2), Meaning(kind='seated', seat=3), Meaning(kind='players', seat=None))
    """
    if loosely:
        words = _split(header)
        rest = [word for word in words if word not in _LOOSE_FILLER]
        kind = _LOOSE_KINDS.get(tuple(sorted(words))) or _LOOSE_KINDS.get(tuple(sorted(rest)))
        kind = kind or (_kind(rest) if rest else None)
        return Meaning(kind) if kind and kind not in ("length", "minutes", "version", "finished") else None
    if header in ("#", "№"):
        return Meaning("game")
    if re.match(r"# ?(of )?(player|spieler|p$)", header, re.IGNORECASE):
        return Meaning("players")
    if snake_case(header) == "unnamed_0":  # pandas' name for a saved index
        return Meaning("game")
    header = re.sub(r"(?<=[a-z])\.[0-9]+$", "", header)  # pandas' way of telling repeated headers apart
    outside_brackets = re.sub(r"[(\[].*?[)\]]", " ", header)
    words = _split(header)
    if words[:2] == ["how", "long"]:
        return Meaning("minutes")
    if words[:3] == ["how", "many", "players"]:
        return Meaning("players")
    if "version" in words:
        return Meaning("version")
    if _TIME_UNITS & set(words) and _kind([word for word in _split(outside_brackets) if word not in _TIME_UNITS]) in (
        "minutes",
        "length",
        "game",
    ):
        return Meaning("minutes")
    return _meaning(words) or _meaning(_split(outside_brackets))


def seat_number(text: str) -> int | None:
    """The number in a cell that names a seat or a place.

    >>> [seat_number(text) for text in ("2", "2.0", "P2", "Seat 2", "2nd", "second", "Ana")]
    [2, 2, 2, 2, 2, 2, None]
    """
    if values := readings(text).values():
        return int(min(values)) if min(values) >= 0 and min(values).is_integer() else None
    words = [word for word in _split(text) if word not in _SEAT_WORDS | _PLACE_WORDS]
    return _number(words[0]) if len(words) == 1 else None


def is_ordinal(text: str) -> bool:
    """Whether a cell says "2nd" or "second", which is seat 2 even in a sheet that counts from 0."""
    plain = fold(text)
    return bool(_ORDINAL_ENDING.search(plain)) or any(word in _ORDINALS for word in plain.split())


def _split(text: str) -> list[str]:
    plain = _ORDINAL_ENDING.sub("", fold(snake_case(re.sub(r"['’]s\b", "", text))))
    return re.findall(r"[0-9]+|[^\W\d_]+", plain)


def _number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 4 else _ORDINALS.get(word)


def _kind(words: list[str]) -> str | None:
    meant = [word for word in words if word not in _FILLER]
    if len(words) == 2 and {"final", "finale"} & set(words) and _KINDS.get(tuple(meant)) == "position":
        return "rank"
    if set(words) in ({"anzahl", "spieler"}, {"number", "of", "player"}):
        return "players"
    # The last two tries read "Total number", "Game id" and "Final total".
    for kept in (words, meant, [w for w in meant if w not in _NUMBERING], [w for w in words if w not in _NUMBERING]):
        if kind := _KINDS.get(tuple(sorted(kept))):
            return kind
    return "score" if not meant and "total" in words else None


def _meaning(words: list[str]) -> Meaning | None:
    numbers = [number for word in words if (number := _number(word)) is not None]
    if not numbers or _kind(words):
        kind = _kind(words)
        return Meaning(kind) if kind else None
    if len(numbers) > 1:
        return None
    seat, rest = numbers[0], [word for word in words if _number(word) is None]
    about = [word for word in rest if word not in _SEAT_WORDS]
    whose = next((word for word in rest if word in _PLAYER_WORDS), None)
    if whose and _kind([word for word in rest if word != whose]) == "seat":  # "Player 2 turn order"
        return Meaning("seat", seat)
    if rest and not about:
        return None if rest == ["turn"] else Meaning("seated", seat)
    if len(rest) == 1 and rest[0] in _PLACE_WORDS and _number(words[0]) is not None:
        return Meaning("winner") if seat == 1 else Meaning("notes")  # "1st place" is a result, not a seat
    kind = _kind(about)
    if kind == "position":
        return Meaning("rank", seat) if len(about) < len(rest) else None
    if kind == "winner" and len(about) < len(rest):
        return Meaning("win", seat)
    if len(about) == 2 and {_kind([word]) for word in about} == {"team", "score"}:
        return Meaning("score", seat)
    return Meaning(kind, seat) if kind in _SEATED else None
