class Local(nn.Module):
    """Each pixel reads the pixels at `offsets`, which are (down, right) from it.

    `weights` is the table's shape. It has a row for each pixel, or if `shared` for the interior,
    the border and perhaps the corners. It has a column for each offset, or one for them all.
    With `isolate`, border pixels read nothing.
    """

    def __init__(self, offsets, weights, shared=False, isolate=False, bias=False):
        super().__init__()
        self.offsets, self.shared, self.isolate = offsets, shared, isolate
        self.reach = max(abs(step) for offset in offsets for step in offset)
        self.weight = nn.Parameter(torch.zeros(weights))
        self.bias = nn.Parameter(torch.zeros(weights[0])) if bias else None

    def forward(self, x):
        rows, columns, reach = x.shape[1], x.shape[2], self.reach
        padded = nn.functional.pad(x, [reach] * 4)
        taps = [
            padded[:, reach + down :, reach + right :][:, :rows, :columns]
            for down, right in self.offsets
        ]
        pixel = torch.arange(rows * columns, device=x.device).view(rows, columns)
        row, column = pixel // columns, pixel % columns
        borders = ((row == 0) | (row == rows - 1)).long()
        borders += (column == 0) | (column == columns - 1)
        group = borders.clamp(max=len(self.weight) - 1) if self.shared else pixel
        total = (torch.stack(taps, -1) * self.weight[group]).sum(-1)
        if self.isolate:
            total = total * (borders == 0)
        bias = self.bias
        return total if bias is None else total + bias[group]
