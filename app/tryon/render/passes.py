"""The OpenGL passes: the glasses as a layer over the picture, and their shadow on the skin."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from tryon.caching import LruCache
from tryon.errors import TryonError
from tryon.fit.seating import SIDES
from tryon.render.draw_list import DrawCall, DrawList
from tryon.render.gl.meshes import DrawBatch, head_mesh, pattern_of
from tryon.render.gl.opengl import GL
from tryon.render.gl.programs import TEXTURE_UNITS, VIEW_BINDING, ShaderProgram, Uniforms
from tryon.render.gl.resources import Framebuffer, GpuMesh, Texture
from tryon.render.layer import Layer
from tryon.render.view_uniforms import ViewUniforms
from tryon.tracking.head import HeadShape

LARGEST_FRAMEBUFFER = 4096

Heads = Sequence[tuple[HeadShape, np.ndarray]]
"""The wearer's head and then those in front of it, each with the 4×4 from its space to the wearer's."""

_FRAMEBUFFER_STEP = 64
_KEPT_SAMPLES = 1.5e6
_KEPT_TEXTURES = 13
"""Those of four pairs from photos, which are compared, and the blotches."""
_EMPTY = (0.0, 0.0, 0.0, 1.0)
_SWITCHES = (GL.GL_DEPTH_TEST, GL.GL_DEPTH_CLAMP, GL.GL_BLEND, GL.GL_CULL_FACE, GL.GL_CLIP_DISTANCE0)


class Passes:
    """Owns the programs, framebuffers and textures that all pairs share. Use it within `drawing`."""

    def __init__(self) -> None:
        self._programs: dict[tuple[str, ...], ShaderProgram] = {}
        self._heads: LruCache[HeadShape, GpuMesh] = LruCache(8, release=GpuMesh.close)
        self._patterns: LruCache[int, tuple[np.ndarray | None, Texture]] = LruCache(
            _KEPT_TEXTURES, release=lambda kept: kept[1].close()
        )
        self._framebuffers: LruCache[tuple[int, ...], Framebuffer] = LruCache(
            _KEPT_SAMPLES, weigh=lambda key, _: key[0] * key[1], release=Framebuffer.close, at_least=2
        )
        blank = np.zeros((1, 1, 4), np.uint8)
        self._surroundings, self._backdrop = Texture(blank), Texture(blank)
        self._view_buffer = GL.glGenBuffers(1)

    def close(self) -> None:
        for cache in (self._heads, self._patterns, self._framebuffers):
            cache.clear()
        for program in self._programs.values():
            program.close()
        self._surroundings.close()
        self._backdrop.close()
        GL.glDeleteBuffers(1, [self._view_buffer])

    @contextmanager
    def drawing(self) -> Iterator[None]:
        """Sets the state that the passes rely on, and afterwards the defaults that other code expects."""
        GL.glGetError()  # Whatever other code left behind is not reported as ours.
        try:
            GL.glDisable(GL.GL_SCISSOR_TEST)
            GL.glEnable(GL.GL_DEPTH_TEST)
            GL.glEnable(GL.GL_DEPTH_CLAMP)  # A neighbour's head may lie far before the wearer's.
            GL.glBlendEquation(GL.GL_FUNC_ADD)
            GL.glFrontFace(GL.GL_CW)  # Pictures are drawn top row first, which mirrors them for OpenGL.
            yield
            code = GL.glGetError()
        except GL.GLError as error:  # PyOpenGL checks each call itself, unless it was told not to.
            code = error.err
        finally:
            for capability in _SWITCHES:
                GL.glDisable(capability)
            GL.glFrontFace(GL.GL_CCW)
            GL.glActiveTexture(GL.GL_TEXTURE0)
            GL.glUseProgram(0)
            GL.glBindVertexArray(0)
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
        if code:
            raise TryonError(
                f"OpenGL failed with error {code:#x}. Close other programs, or update its driver."
            )

    def layer(
        self, view: ViewUniforms, calls: DrawList, heads: Heads, size: tuple[int, int], samples: int
    ) -> Callable[[], Layer]:
        """Starts drawing at `size`, with `samples` × `samples` for each pixel, leaving out what heads hide.

        The function returned fetches the samples, for `Layer.resolved`. Other work can be done meanwhile.
        """
        width, height = size[0] * samples, size[1] * samples
        self._surroundings.show(view.estimate.sphere_map, TEXTURE_UNITS["surroundings"])
        if calls.clear:
            self._backdrop.show(view.estimate.backdrop, TEXTURE_UNITS["backdrop"])
        framebuffer = self._begin(view, (width, height), pictures=2)
        self._hide_behind(heads, first_is_own=True)
        GL.glEnable(GL.GL_CLIP_DISTANCE0)
        for call in calls.opaque:
            self._use_solid(call)
            _draw(call.batch)
        GL.glEnable(GL.GL_BLEND)
        for call in calls.clear:
            self._draw_clear(call)
        GL.glDisable(GL.GL_CLIP_DISTANCE0)
        self._draw_lenses(calls)
        GL.glFlush()
        return lambda: Layer(framebuffer.read(0, width, height), framebuffer.read(1, width, height))

    def shade(
        self, view: ViewUniforms, heads: Heads, size: tuple[int, int], outline: Texture, uniforms: Uniforms
    ) -> Callable[[], np.ndarray]:
        """Starts on the share of its level that the skin loses; see shadow.vert for the uniforms.

        The function returned fetches it, as BGRA uint8.
        """
        framebuffer = self._begin(view, size, pictures=1)
        self._hide_behind(heads[1:], first_is_own=False)
        outline.bind(TEXTURE_UNITS["outline"])
        self._program("shadow.vert", "shadow.frag").use(uniforms)
        self._draw_head(heads[0][0])
        GL.glFlush()
        return lambda: framebuffer.read(0, *size)

    def _program(self, *key: str) -> ShaderProgram:
        if key not in self._programs:
            self._programs[key] = ShaderProgram(*key)
        return self._programs[key]

    def _begin(self, view: ViewUniforms, size: tuple[int, int], pictures: int) -> Framebuffer:
        width, height = (-(-side // _FRAMEBUFFER_STEP) * _FRAMEBUFFER_STEP for side in size)
        framebuffer = self._framebuffers.get_or_make((width, height, pictures), lambda key: Framebuffer(*key))
        framebuffer.begin(*size, _EMPTY)
        GL.glDisable(GL.GL_BLEND)
        block = view.uniforms()
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, VIEW_BINDING, self._view_buffer)
        GL.glBufferData(GL.GL_UNIFORM_BUFFER, block.nbytes, block, GL.GL_STREAM_DRAW)
        return framebuffer

    def _hide_behind(self, heads: Heads, first_is_own: bool) -> None:
        for number, (head, placement) in enumerate(heads):
            uniforms: Uniforms = {
                "placement": placement.astype(np.float32),
                "own": (first_is_own and not number,),
            }
            GL.glColorMask(False, False, False, False)
            self._program("head.vert", "occluder.frag").use(uniforms)
            self._draw_head(head)
            GL.glColorMask(True, True, True, True)

    def _draw_head(self, head: HeadShape) -> None:
        GL.glEnable(GL.GL_CULL_FACE)
        self._heads.get_or_make(head, head_mesh).draw()

    def _use_solid(self, call: DrawCall) -> ShaderProgram:
        if "TEXTURED" in call.defines:
            # Materials may share one picture. It is kept with its texture, so that its id stays its own.
            pixels = None if call.material.mottle else call.material.texture
            _, pattern = self._patterns.get_or_make(id(pixels), lambda _: (pixels, pattern_of(pixels)))
            pattern.bind(TEXTURE_UNITS["pattern"])
        program = self._program("solid.vert", "solid.frag", *call.defines)
        program.use(call.uniforms)
        return program

    def _draw_clear(self, call: DrawCall) -> None:
        program = self._use_solid(call)
        # A side zeroes the alpha of `added` alone, and the front leaves both as they are.
        kept = GL.GL_ZERO if call.batch.role in SIDES else GL.GL_ONE
        GL.glBlendFuncSeparate(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, kept)
        GL.glColorMaski(1, True, True, True, False)
        if call.batch.closed:
            program.use({"far_wall": (1.0,)})
            GL.glCullFace(GL.GL_FRONT)
            _draw(call.batch)
            GL.glCullFace(GL.GL_BACK)
        program.use({"far_wall": (0.0,)})
        _draw(call.batch)
        GL.glColorMask(True, True, True, True)

    def _draw_lenses(self, calls: DrawList) -> None:
        self._program("lens.vert", "lens.frag", *calls.lens_defines).use(calls.lens_uniforms)
        GL.glBlendFuncSeparate(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA, GL.GL_ZERO, GL.GL_ZERO)
        # The stencil lets a lens touch each pixel once, however many shells it was modelled with.
        GL.glEnable(GL.GL_STENCIL_TEST)
        GL.glStencilFunc(GL.GL_EQUAL, 0, 0xFF)
        GL.glStencilOp(GL.GL_KEEP, GL.GL_KEEP, GL.GL_INCR)
        for batch in calls.lenses:
            _draw(batch)
        GL.glDisable(GL.GL_STENCIL_TEST)


def _draw(batch: DrawBatch) -> None:
    (GL.glEnable if batch.closed else GL.glDisable)(GL.GL_CULL_FACE)
    batch.mesh.draw()
