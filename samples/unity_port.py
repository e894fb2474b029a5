"""A C# image effect, ported line for line: python unity_port.py [INPUT]

void OnRenderImage(RenderTexture src, RenderTexture dst) {
    var bright = RenderTexture.GetTemporary(src.width / 4, src.height / 4);
    var streak = RenderTexture.GetTemporary(src.width / 4, src.height / 4);
    material.SetFloat("_Threshold", threshold);
    Graphics.Blit(src, bright, material, 0);
    Graphics.Blit(bright, streak, material, 1);
    material.SetTexture("_Streak", streak);
    Graphics.Blit(src, dst, material, 2);
    RenderTexture.ReleaseTemporary(bright);
    RenderTexture.ReleaseTemporary(streak);
}
"""

import sys
from pathlib import Path

from postfx import Pass, RenderTexture, blit, load_material, render, temporary


class Streak(Pass):
    material = load_material(Path(__file__).parent / "shaders" / "Streak.shader")
    threshold = 0.7

    def on_render_image(self, src: RenderTexture, dst: RenderTexture) -> None:
        bright = temporary(src.width // 4, src.height // 4)
        streak = temporary(src.width // 4, src.height // 4)
        self.material.set(_Threshold=self.threshold)
        blit(src, bright, self.material, 0)
        blit(bright, streak, self.material, 1)
        self.material.set(_Streak=streak)
        blit(src, dst, self.material, 2)


render(Streak(), sys.argv[1] if len(sys.argv) > 1 else "testcard", "streak.png", time=1)
