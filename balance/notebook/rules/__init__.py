"""The controls for a game's rules, and the values behind them."""
