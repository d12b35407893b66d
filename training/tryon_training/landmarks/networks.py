"""The two networks, and their way to and from the ONNX files that `cv2.dnn` runs."""

from pathlib import Path

import numpy as np
import onnx
import torch
from google.protobuf.message import DecodeError
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn.utils import fuse_conv_bn_eval

from tryon.errors import InputError
from tryon.files.checks import require_file
from tryon.tracking.landmarks import scheme
from tryon_training.landmarks.geometry import FLIP
from tryon_training.precision import autocast

_USUAL_WEIGHT = 0.08
"""The root mean square of a trained convolution's weights."""


class Network(nn.Module):
    """3×3 convolutions, then two dense layers. A repeated width is residual; a new one halves the size."""

    def __init__(self, side: int, widths: tuple[int, ...], hidden: int, start: np.ndarray) -> None:
        super().__init__()
        self.side = side
        self.convolutions, self.norms = nn.ModuleList(), nn.ModuleList()
        for before, after in zip((1, *widths), widths, strict=False):
            stride = 1 if before == after else 2
            self.convolutions.append(nn.Conv2d(before, after, 3, stride, 1, bias=False))
            self.norms.append(nn.BatchNorm2d(after))
            side = -(-side // stride)
        self.hidden = nn.Linear(widths[-1] * side * side, hidden)
        self.output = nn.Linear(hidden, len(start))
        self.output.weight.data *= 0.05
        self.output.bias.data = torch.as_tensor(start, dtype=torch.float32)

    def forward(self, crops: Tensor) -> Tensor:
        features = crops
        with autocast(crops.device):
            for convolution, norm in zip(self.convolutions, self.norms, strict=True):
                features = _joined(convolution, features, norm(convolution(features)))
        # Sub-pixel answers need the full precision.
        return self.output(self.hidden(features.float().flatten(1)).relu())


def face_network(landmarks: np.ndarray) -> Network:
    """Gives x, y and depth of each landmark in a crop from -1 to 1; the log odds of a face; and the
    log of its own expected error in millimetres. It starts at the average head's `landmarks`."""
    average = (landmarks - scheme.FACE_CROP_CENTRE_MM) * FLIP / (scheme.FACE_CROP_MM / 2)
    widths = (16, 32, 32, 64, 64, 96, 96, 128)
    return Network(scheme.FACE_CROP_PX, widths, 320, np.append(average, (1.0, 2.0)))


def eye_network() -> Network:
    """Gives x and y of the pupil; the log of the iris's diameter; and the log odds that the iris shows."""
    return Network(scheme.EYE_CROP_PX, (16, 16, 32, 32, 64), 128, np.array([0.0, 0.0, -0.5, 1.0]))


def to_onnx(network: Network) -> bytes:
    """With each batch norm folded into its convolution."""
    network = network.cpu().eval()
    nodes: list[onnx.NodeProto] = []
    weights = []

    def add(operator: str, inputs: list[str], layer: nn.Module | None = None, **attributes: object) -> str:
        name = f"{operator}{len(nodes)}"
        for kind, values in layer.named_parameters() if layer else ():
            inputs = [*inputs, f"{name}.{kind}"]
            weights.append(numpy_helper.from_array(values.detach().contiguous().numpy(), inputs[-1]))
        nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    last = "crops"
    for convolution, norm in zip(network.convolutions, network.norms, strict=True):
        fused, strides = fuse_conv_bn_eval(convolution, norm), convolution.stride
        change = add("Conv", [last], fused, kernel_shape=[3, 3], strides=strides, pads=[1] * 4)
        last = add("Relu", [add("Add", [change, last]) if strides == (1, 1) else change])
    last = add("Relu", [add("Gemm", [add("Flatten", [last])], network.hidden, transB=1)])
    last = add("Gemm", [last], network.output, transB=1)

    real = onnx.TensorProto.FLOAT
    source = helper.make_tensor_value_info("crops", real, ["n", 1, network.side, network.side])
    result = helper.make_tensor_value_info(last, real, ["n", network.output.out_features])
    model = helper.make_model(
        helper.make_graph(nodes, "tryon", [source], [result], weights),
        opset_imports=[helper.make_opsetid("", 13)],
        ir_version=7,
        model_version=scheme.NETWORKS_VERSION,
    )
    return model.SerializeToString()


def start_from(network: Network, path: Path, crops: Tensor) -> None:
    """Gives the network the weights of a file from `to_onnx`, so that it answers as that file does.

    The batch norms are unfolded again, with their statistics on `crops`.
    """
    require_file(path, "a network from `tryon-train landmarks`")
    layers = [*network.convolutions, network.hidden, network.output]
    try:
        stored = [torch.tensor(numpy_helper.to_array(each)) for each in onnx.load(path).graph.initializer]
    except DecodeError:
        stored = []
    if [each.shape for each in stored[::2]] != [layer.weight.shape for layer in layers]:
        raise InputError(path, "this is not a network of Try-on's shape", "Leave out --start-from.")
    features, pairs = crops, iter(zip(stored[::2], stored[1::2], strict=True))
    with torch.no_grad():
        for convolution, norm in zip(network.convolutions, network.norms, strict=True):
            weight, bias = (each.to(crops.device) for each in next(pairs))
            # The size of the weights sets how fast a step turns them.
            scale = weight.square().mean(dim=(1, 2, 3)).sqrt().clamp_min(1e-8) / _USUAL_WEIGHT
            convolution.weight.copy_(weight / scale.view(-1, 1, 1, 1))
            plain = convolution(features)
            norm.running_var, norm.running_mean = torch.var_mean(plain, dim=(0, 2, 3), correction=0)
            norm.weight.copy_(scale * (norm.running_var + norm.eps).sqrt())
            norm.bias.copy_(bias + scale * norm.running_mean)
            features = _joined(convolution, features, norm.eval()(plain))
        for layer, (weight, bias) in zip(layers[-2:], pairs, strict=True):
            layer.load_state_dict({"weight": weight, "bias": bias})


def _joined(convolution: nn.Conv2d, features: Tensor, change: Tensor) -> Tensor:
    return (change + features if convolution.stride == (1, 1) else change).relu()
