"""Times the Python package. Each line of input has a statement, and gets its milliseconds."""

import json
import os
import sys
import timeit

import numpy as np
import wirelab

os.chdir(sys.argv[1])
model, (mazes, _) = wirelab.load("maze"), wirelab.generate("maze", 100, size=201, seed=77)
np.save("mazes.npy", mazes)
for line in sys.stdin:
    print(1000 * timeit.timeit(*json.loads(line), number=1, globals=globals()), flush=True)
