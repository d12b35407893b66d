"""Where training may use bfloat16."""

import torch
from torch import Tensor

_CPU_HAS_BFLOAT16 = torch.cpu._is_avx512_bf16_supported()


def fast_type(device: torch.device) -> torch.dtype:
    """bfloat16 on a device with instructions for it; without them it is far slower than float32."""
    has_it = _CPU_HAS_BFLOAT16 if device.type == "cpu" else torch.cuda.is_bf16_supported()
    return torch.bfloat16 if has_it else torch.float32


def fast(values: Tensor) -> Tensor:
    return values.to(fast_type(values.device))


def autocast(device: torch.device) -> torch.autocast:
    """Runs layers in the `fast_type`. It keeps no copies of weights, which a CUDA graph would freeze."""
    enabled = fast_type(device) == torch.bfloat16
    return torch.autocast(device.type, torch.bfloat16, enabled=enabled, cache_enabled=False)
