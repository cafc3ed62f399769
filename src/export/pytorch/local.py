class Local(nn.Module):
    """Each pixel reads the pixels at `offsets`, which are (down, right) from it.

    `weights` is the table's shape. For each channel that it feeds, it has a row for each pixel, or
    if `shared` for the interior, the border and perhaps the corners. For each channel that it
    reads, it has a column for each offset, or one for them all. With `isolate`, border pixels read
    nothing. A board of one channel has no axis for it.
    """

    def __init__(self, offsets, weights, channels=1, shared=False, isolate=False, bias=False):
        super().__init__()
        self.offsets, self.channels, self.shared, self.isolate = offsets, channels, shared, isolate
        self.reach = max(abs(step) for offset in offsets for step in offset)
        self.weight = nn.Parameter(torch.zeros(weights))
        self.bias = nn.Parameter(torch.zeros(weights[0])) if bias else None

    def forward(self, x):
        x, reach = planes(x), self.reach
        rows, columns = x.shape[2], x.shape[3]
        padded = nn.functional.pad(x, [reach] * 4)
        taps = [
            padded[:, :, reach + down :, reach + right :][:, :, :rows, :columns]
            for down, right in self.offsets
        ]
        pixel = torch.arange(rows * columns, device=x.device).view(rows, columns)
        row, column = pixel // columns, pixel % columns
        borders = ((row == 0) | (row == rows - 1)).long()
        borders += (column == 0) | (column == columns - 1)
        groups = len(self.weight) // self.channels
        group = borders.clamp(max=groups - 1) if self.shared else pixel
        # [to, row, column, from, tap] against [board, 1, row, column, from, tap].
        weight = self.weight.view(self.channels, groups, x.shape[1], -1)[:, group]
        total = (torch.stack(taps, -1).permute(0, 2, 3, 1, 4).unsqueeze(1) * weight).sum([-2, -1])
        if self.isolate:
            total = total * (borders == 0)
        bias = self.bias
        if bias is not None:
            total = total + bias.view(self.channels, groups)[:, group]
        return total.squeeze(1)
