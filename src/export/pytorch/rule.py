class Rule(nn.Module):
    """One small network, shared by every pixel and every step. Its channels go from 0 to 1.

    A pixel sees its own channels, those at `offsets` (or if `symmetric` their sum), and its inputs.
    """

    def __init__(self, channels, hidden, inputs, offsets, symmetric, activation):
        super().__init__()
        self.channels, self.symmetric, self.activation = channels, symmetric, activation
        self.offsets = [(0, 0)] + offsets
        self.reach = max(abs(step) for offset in self.offsets for step in offset)
        seen = channels * (1 + (min(len(offsets), 1) if symmetric else len(offsets))) + inputs
        self.hidden = nn.Linear(seen, hidden) if hidden else None
        self.output = nn.Linear(hidden or seen, channels)
        self.register_buffer("start", torch.tensor([$START]))
        self.register_buffer("memory", torch.tensor([$MEMORY]))

    def first(self, inputs):
        return self.start * torch.ones_like(inputs[:, :1]).repeat(1, self.channels, 1, 1)

    def forward(self, state, inputs):
        rows, columns, reach = state.shape[2], state.shape[3], self.reach
        padded = nn.functional.pad(state, [reach] * 4)
        seen = [
            padded[:, :, reach + down :, reach + right :][:, :, :rows, :columns]
            for down, right in self.offsets
        ]
        if self.symmetric and len(seen) > 1:
            seen = [state, torch.stack(seen[1:]).sum(0)]
        x = torch.cat(seen + [inputs], 1).permute(0, 2, 3, 1)
        if self.hidden is not None:
            x = self.activation(self.hidden(x))
        total = self.output(x).permute(0, 3, 1, 2) + self.memory * (2 * state - 1)
        return torch.sigmoid(2 * total)
