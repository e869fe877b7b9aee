@import dev.candor.model.api.NodeView
@import dev.candor.model.node.NodeState
@import dev.candor.web.nodes.NodeRoom
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param NodeView node
<a class="card tile ${node.state().code()}" href="${Link.node(node.name(), node.cluster())}"><h3><span>${Text.clip(node.name(), 60)}</span>
@if(node.state() != NodeState.UP)
@template.parts.tag(Badge.of(node.state()))
@elseif(node.window() != null)
<span class="tag kept">window ${node.window()}</span>
@elseif(node.reserved() != null)
<span class="tag kept">for job ${node.reserved().forJob()}</span>
@else
<small>${node.running() == 0 ? "idle" : Text.count(node.running(), "task")}</small>
@endif
</h3>
@for(NodeRoom room : NodeRoom.leading(node, 3))
<span>${Text.clip(room.meter().resource(), 12)}</span>@template.parts.meter(room.meter(), room.reserved())<span>${room.brief()}</span>
@endfor
@if(node.resources().names().size() > 3)<small>and ${Text.count(node.resources().names().size() - 3, "more resource")}</small>@endif
</a>
