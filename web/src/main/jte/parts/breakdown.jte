@import dev.candor.web.draw.Breakdown
@param Breakdown whole
@template.parts.stack(whole)
<ul class="parts">
  @for(Breakdown.Part part : whole.parts())
    <li>@template.parts.tag(part.badge()) <span class="soft">${part.badge().words()}</span> <b>${part.text()}</b></li>
  @endfor
</ul>
