"""The exports of BG Stats and BoardGameGeek, turned into a row for each player in a game."""
