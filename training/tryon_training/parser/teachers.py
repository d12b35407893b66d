"""The two outside models that label masks: MediaPipe's hair segmenter, and SAM 2.1."""

from pathlib import Path

import cv2
import numpy as np

from tryon.errors import InputError
from tryon.files.checks import require_file
from tryon.media.suppress_stderr import suppress_stderr

SAM = "facebook/sam2.1-hiera-tiny"
SAM_PX = 256
"""A quarter of the size it was trained at. One head needs no more, and it is twenty times as fast."""


class HairSegmenter:
    def __init__(self, model: Path) -> None:
        import mediapipe

        require_file(model, "MediaPipe's hair_segmenter.tflite")
        vision = mediapipe.tasks.vision
        base = mediapipe.tasks.BaseOptions(model_asset_buffer=model.read_bytes())
        try:
            with suppress_stderr():
                options = vision.ImageSegmenterOptions(base_options=base, output_confidence_masks=True)
                self._segmenter = vision.ImageSegmenter.create_from_options(options)
        except (RuntimeError, ValueError) as error:
            raise InputError(model, "MediaPipe cannot load this", "Give hair_segmenter.tflite.") from error
        self._mediapipe = mediapipe

    def hair(self, pixels: np.ndarray) -> np.ndarray:
        """(height, width) float32 scores for a BGR picture, over 0.5 on hair. They are not bounded."""
        rgba = cv2.cvtColor(pixels, cv2.COLOR_BGR2RGBA)
        rgba[..., 3] = 0  # The model takes the previous frame's mask here.
        result = self._segmenter.segment(self._mediapipe.Image(self._mediapipe.ImageFormat.SRGBA, rgba))
        return result.confidence_masks[1].numpy_view().reshape(pixels.shape[:2]).copy()

    def close(self) -> None:
        with suppress_stderr():
            self._segmenter.close()


class PointSegmenter:
    """SAM 2.1, asked which things lie under given points."""

    def __init__(self) -> None:
        import torch
        import transformers

        from tryon_training.precision import fast_type

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        config = transformers.Sam2Config.from_pretrained(SAM)
        config.prompt_encoder_config.image_size = SAM_PX
        config.vision_config.backbone_feature_sizes = [[SAM_PX // step] * 2 for step in (4, 8, 16)]
        self._type = fast_type(torch.device("cpu"))
        self._model = transformers.Sam2Model.from_pretrained(SAM, config=config, dtype=self._type).eval()

    def segments(self, pixels: np.ndarray, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Three guesses at each of (n, 2) points of a square BGR picture of `SAM_PX`.

        Returns their (n, 3, side / 4, side / 4) log odds, and the (n, 3) IoUs that SAM expects of them.
        """
        import torch

        rgb = (pixels[..., ::-1] / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225)
        with torch.inference_mode():
            answer = self._model(
                pixel_values=torch.tensor(rgb, dtype=self._type).permute(2, 0, 1)[None],
                input_points=torch.tensor(points, dtype=self._type)[None, :, None],
                input_labels=torch.ones(1, len(points), 1, dtype=torch.int32),
            )
        return answer.pred_masks[0].float().numpy(), answer.iou_scores[0].float().numpy()
