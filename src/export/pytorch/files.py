def load(path):
    """The network, with the weights of a wirelab checkpoint."""
    net, tensors = Network(), load_file(path)
    # A checkpoint also holds its optimiser's state.
    net.load_state_dict({name: tensors[name] for name in net.state_dict()})
    return net


def save(net, path):
    """Writes a checkpoint that wirelab opens and tests."""
    # torch.compile and DataParallel put names of their own before the network's.
    plain = lambda name: ".".join(p for p in name.split(".") if p not in ("_orig_mod", "module"))
    weights = {plain(name): value for name, value in net.state_dict().items()}
    tensors = {name: weights[name].float().cpu().contiguous() for name in Network().state_dict()}
    save_file(tensors, path, {"$FORMAT_KEY": "$FORMAT", "experiment": json.dumps(EXPERIMENT)})
