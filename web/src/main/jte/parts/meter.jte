@import dev.candor.web.draw.Meter
@param Meter meter
@param long reserved = 0
<svg class="meter" aria-hidden="true">
@if(reserved > 0)
<rect class="kept" width="${meter.scale().visible(meter.used() + reserved)}"/>
@endif
<rect class="busy" width="${meter.scale().visible(meter.used())}"/>
@if(meter.cells() > 1)
<line x2="100%" pathLength="${meter.cells() * 10}"/>
@endif
</svg>
