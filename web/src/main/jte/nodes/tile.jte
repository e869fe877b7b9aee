@import dev.candor.model.api.NodeView
@import dev.candor.model.node.NodeState
@import dev.candor.web.draw.Meter
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param NodeView node
<a class="card tile ${node.state().code()}" href="${Link.node(node.name(), node.cluster())}"><h3><span>${Text.clip(node.name(), 60)}</span>
@if(node.state() != NodeState.UP)
@template.parts.tag(Badge.of(node.state()))
@elseif(node.reserved() != null)
<span class="tag kept">for job ${node.reserved().forJob()}</span>
@else
<small>${node.running() == 0 ? "idle" : Text.count(node.running(), "task")}</small>
@endif
</h3>
@for(Meter meter : Meter.of(node.used(), node.resources(), 3))
<span>${Text.clip(meter.resource(), 12)}</span>@template.parts.meter(meter = meter, reserved = node.reserved() != null)<span>${meter.free() == 0 ? "full" : Text.amount(meter.resource(), meter.free()) + (node.state() == NodeState.UP ? " free" : " unavailable")}</span>
@endfor
</a>
