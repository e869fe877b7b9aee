@import dev.candor.web.draw.Breakdown
@param Breakdown whole
<span class="counts">
  @for(Breakdown.Part part : whole.parts())
    <span title="${part.badge().words()}"><svg class="swatch" aria-hidden="true"><rect class="${part.badge().tone().code()}"/></svg>${part.text()} ${part.badge().code()}</span>
  @endfor
</span>
