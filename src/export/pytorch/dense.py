class Dense(nn.Linear):
    """Every unit reads every source."""

    def __init__(self, sources, shape, bias=False):
        super().__init__(sources, torch.Size(shape).numel(), bias)
        self.shape = list(shape)

    def forward(self, x):
        return nn.functional.linear(x.flatten(1), self.weight, self.bias).unflatten(1, self.shape)
