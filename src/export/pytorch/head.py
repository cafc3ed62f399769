"""A network from wirelab, in PyTorch. It needs `pip install torch "safetensors[torch]" numpy`.

    net = load("model.safetensors")
    ...  # call it, or train it further
    save(net, "trained.safetensors")
"""

import json
from typing import Dict, List, Optional

import torch
from safetensors.torch import load_file, save_file
from torch import nn
