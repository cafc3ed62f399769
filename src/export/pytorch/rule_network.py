class Network(nn.Module):
$DOCSTRING
    def __init__(self):
        super().__init__()
        self.rule = $RULE

    def forward(self, $PORTS, steps: Optional[int] = $STEPS):
        return self.states($PORTS, steps, False)[-1][:, :$ANSWERS].squeeze(1)

    @torch.jit.export
    def activity(self, $PORTS, steps: Optional[int] = $STEPS):
        """Every step's channels, as [board, step, channel, row, column]."""
        return torch.stack(self.states($PORTS, steps, True), 1)

    def states(self, $PORTS, steps: Optional[int], keep: bool):
$SCALING        inputs = torch.cat([$PLANES], 1)
        state = self.rule.first(inputs)
        kept: List[torch.Tensor] = []
        for _ in range($BUDGET if steps is None else steps):
            moved = self.rule(state, inputs)
            if steps is None:
                moves = ((moved - state).abs() > $TOLERANCE).any(1, True)
                if not bool(moves.any()):
                    break
                moved = torch.where(moves, moved, state)
            state = moved
            if keep:
                kept.append(state)
        return kept if len(kept) > 0 else [state]
