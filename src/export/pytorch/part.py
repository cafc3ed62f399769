class Part(nn.Module):
    """Units that compute activation(gain * the sum of their paths).

    Each path is named for what it reads.
    """

    def __init__(self, activation, gain=1.0, **paths):
        super().__init__()
        self.activation, self.gain = activation, gain
        for name, path in paths.items():
            self.add_module(name, path)

    def forward(self, sources: Dict[str, torch.Tensor]):
        terms = []
        for name, path in self.named_children():
            terms.append(path(sources[name]))
        return self.activation(self.gain * torch.stack(terms).sum(0))
