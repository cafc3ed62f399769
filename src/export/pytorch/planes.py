def planes(x):
    """Boards as [board, channel, row, column]."""
    return x.unsqueeze(1) if x.dim() == 3 else x
