@import dev.candor.web.draw.Breakdown
@param Breakdown whole
<svg class="stack" aria-hidden="true">
  @for(Breakdown.Part part : whole.parts())
    <rect class="${part.badge().tone().code()}" x="${whole.scale().of(part.before())}" width="${whole.scale().visible(part.amount())}"><title>${part.badge().code()}: ${part.text()}</title></rect>
  @endfor
</svg>
