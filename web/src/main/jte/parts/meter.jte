@import dev.candor.web.draw.Meter
@param Meter meter
@param boolean reserved = false
<svg class="meter" aria-hidden="true">
@if(reserved)
<rect class="kept" width="100%"/>
@endif
<rect class="busy" width="${meter.scale().visible(meter.used())}"/>
@if(meter.cells() > 1)
<line x2="100%" pathLength="${meter.cells() * 10}"/>
@endif
</svg>
