"""The parser's U-Net, and its export to ONNX."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils import fuse_conv_bn_weights

from tryon.parsing import network as layout
from tryon_training.parser.imaging import HEIGHT, WIDTH, enlarged
from tryon_training.precision import autocast

_WIDTHS = (32, 48, 64, 96)
_BLOCKS = (0, 1, 2, 3)
_PLACED_LEVEL = 2


@dataclass(frozen=True, eq=False)
class Prediction:
    """At the band's size, or half of it for `masks`. Colours are normalised, and the rest are log odds."""

    fill: Tensor
    rims: Tensor
    correction: Tensor
    masks: Tensor
    kinds: Tensor


class NormedConvolution(nn.Module):
    """Its weights are kept as a matrix, which the Muon optimiser needs."""

    def __init__(self, before: int, after: int, size: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.size, self.stride = size, stride
        self.matrix = nn.Parameter(torch.randn(after, size * size * before) / (size * before**0.5))
        self.norm = nn.BatchNorm2d(after)

    def kernel(self) -> Tensor:
        return self.matrix.unflatten(1, (self.size, self.size, -1)).permute(0, 3, 1, 2)

    def forward(self, features: Tensor) -> Tensor:
        return self.norm(functional.conv2d(features, self.kernel(), None, self.stride, self.size // 2))


class ParserNetwork(nn.Module):
    """Four levels from half the band's size to a sixteenth, with a learnt map of place in the band."""

    def __init__(self) -> None:
        super().__init__()
        self.halving = nn.ModuleList(NormedConvolution(*pair, stride=2) for pair in pairwise((3, *_WIDTHS)))
        self.blocks = nn.ModuleList(
            nn.ModuleList(NormedConvolution(width, width) for _ in range(count))
            for width, count in zip(_WIDTHS, _BLOCKS, strict=True)
        )
        step = 2 << _PLACED_LEVEL
        self.place = nn.Parameter(torch.zeros(1, _WIDTHS[_PLACED_LEVEL], HEIGHT // step, WIDTH // step))
        self.narrowing = nn.ModuleList(NormedConvolution(*pair, size=1) for pair in pairwise(_WIDTHS[::-1]))
        self.merging = nn.ModuleList(NormedConvolution(width, width) for width in _WIDTHS[-2::-1])
        self.planes = nn.Conv2d(_WIDTHS[0], layout.PLANES, 1)
        self.kinds = nn.Conv2d(_WIDTHS[-1], len(layout.KINDS), 1)
        with torch.no_grad():
            self.planes.weight *= 0.2
            self.planes.bias.zero_()
            self.planes.bias[layout.MASKS] = self.planes.bias[12:16] = -2.5

    def forward(self, bands: Tensor) -> Prediction:
        features, levels = bands.contiguous(memory_format=torch.channels_last), []
        with autocast(bands.device):
            for level, (halve, blocks) in enumerate(zip(self.halving, self.blocks, strict=True)):
                features = halve(features)
                features = (features + self.place.to(features) if level == _PLACED_LEVEL else features).relu()
                for block in blocks:
                    features = (features + block(features)).relu()
                levels.append(features)
            kinds = self.kinds(features.mean(dim=(2, 3), keepdim=True)).flatten(1).float()
            for narrow, merge, skipped in zip(self.narrowing, self.merging, levels[-2::-1], strict=True):
                features = merge(functional.interpolate(narrow(features), scale_factor=2) + skipped).relu()
            planes = self.planes(features).float().contiguous()
        fine, correction, masks = planes.tensor_split((layout.CORRECTION.start, layout.MASKS.start), dim=1)
        fill, rims = functional.pixel_shuffle(fine, 2).split((3, 1), dim=1)
        return Prediction(fill, rims, enlarged(correction), masks, kinds)


def to_onnx(network: ParserNetwork) -> bytes:
    """With each batch norm folded into its convolution."""
    nodes: list[onnx.NodeProto] = []
    weights: list[onnx.TensorProto] = []

    def add(operator: str, *inputs: str | Tensor, name: str = "", **attributes: object) -> str:
        names = []
        for given in inputs:
            if not isinstance(given, str):
                values = np.ascontiguousarray(given.detach().cpu().numpy())
                weights.append(numpy_helper.from_array(values, given := f"weights{len(weights)}"))
            names.append(given)
        nodes.append(helper.make_node(operator, names, [name or f"{operator}{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def convolve(layer: NormedConvolution, source: str) -> str:
        norm = layer.norm
        fused = fuse_conv_bn_weights(
            layer.kernel(), None, norm.running_mean, norm.running_var, norm.eps, norm.weight, norm.bias
        )
        shape = {
            "kernel_shape": [layer.size] * 2,
            "strides": [layer.stride] * 2,
            "pads": [layer.size // 2] * 4,
        }
        return add("Conv", source, *fused, name="", **shape)

    last, levels = "band", []
    for level, (halve, blocks) in enumerate(zip(network.halving, network.blocks, strict=True)):
        last = convolve(halve, last)
        last = add("Relu", add("Add", last, network.place) if level == _PLACED_LEVEL else last)
        for block in blocks:
            last = add("Relu", add("Add", convolve(block, last), last))
        levels.append(last)
    planes, kinds = layout.OUTPUTS
    add("Conv", add("GlobalAveragePool", last), *network.kinds.parameters(), name=kinds, kernel_shape=[1, 1])
    for narrow, merge, skipped in zip(network.narrowing, network.merging, levels[-2::-1], strict=True):
        doubled = add("Resize", convolve(narrow, last), "", torch.tensor([1.0, 1, 2, 2]), mode="nearest")
        last = add("Relu", convolve(merge, add("Add", doubled, skipped)))
    add("Conv", last, *network.planes.parameters(), name=planes, kernel_shape=[1, 1])

    shapes = {
        "band": (1, 3, HEIGHT, WIDTH),
        planes: (1, layout.PLANES, HEIGHT // 2, WIDTH // 2),
        kinds: (1, len(layout.KINDS), 1, 1),
    }
    source, *results = (
        helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shapes[name]) for name in shapes
    )
    graph = helper.make_graph(nodes, "parser", [source], results, weights)
    versions = {"opset_imports": [helper.make_opsetid("", 13)], "ir_version": 7}
    return helper.make_model(graph, model_version=layout.NETWORK_VERSION, **versions).SerializeToString()
