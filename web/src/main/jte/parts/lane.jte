@import dev.candor.web.draw.Timeline
@import java.util.List
@param Timeline.Bar waited
@param List<Timeline.Bar> runs
<svg class="lane" aria-hidden="true">
  @if(waited != null)
    <rect class="waited" x="${waited.x()}" width="${waited.width()}"><title>${waited.title()}</title></rect>
  @endif
  @for(Timeline.Bar bar : runs)
    <rect class="${bar.tone().code()}" x="${bar.x()}" width="${bar.width()}"><title>${bar.title()}</title></rect>
  @endfor
</svg>
