@import dev.candor.web.draw.Meter
@import java.util.List
@param List<Meter> meters
<div class="meters">
  @for(Meter meter : meters)
    <span>${meter.resource()}</span>
    @template.parts.meter(meter)
    <span>${meter.text()}</span>
  @endfor
</div>
