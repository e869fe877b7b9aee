@import dev.candor.web.draw.Breakdown
@param Breakdown whole
<span class="counts">
  @for(Breakdown.Part part : whole.parts())
    <span title="${part.term().words()}"><svg class="swatch" aria-hidden="true"><rect class="${part.term().tone().code()}"/></svg>${part.text()} ${part.term().code()}</span>
  @endfor
</span>
