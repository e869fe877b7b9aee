@import dev.candor.web.draw.Timeline
@param Timeline timeline
<th class="axis" scope="col"><div>
  @for(String mark : timeline.marks(4))
    <span>${mark}</span>
  @endfor
</div></th>
