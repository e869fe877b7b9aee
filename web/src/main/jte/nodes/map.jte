@import dev.candor.model.api.NodeView
@import dev.candor.web.nodes.Block
@import dev.candor.web.nodes.NodeMap
@import dev.candor.web.nodes.FreeRoom
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Text
@import java.util.List
@import java.util.Map
@import java.util.stream.Collectors
@param Visit visit
@param NodeMap page
!{boolean filtered = !visit.passing("search", "state", "from", "cursor").parameters().isEmpty();}
@template.parts.layout(visit = visit, title = "Nodes", section = "Nodes", body = @`
<header class="heading">
  <div>
    <h1>Nodes</h1>
    <p>${page.states().parts().stream().map(part -> part.text() + " " + part.badge().code()).collect(Collectors.joining(" · "))}</p>
  </div>
  @if(page.count() > 0 || filtered)
    <form id="filters" class="filters" role="search" action="/nodes" data-keep>
      @template.parts.field(visit, "search", "Search", "name, pool or label")
      @template.parts.select(visit, "state", "State", NodeMap.STATES)
      @template.parts.hidden(visit.passing("cluster", "resource"))
      <button>Filter</button>
    </form>
  @endif
</header>
@template.nodes.windows(page.windows())
@if(page.count() == 0)
  <section class="card start">
    @if(filtered)
      <p class="soft">No node matches. <a href="/nodes">Clear the filters</a></p>
    @else
      <h2>Add a first node</h2>
      <p>On a machine that is to run tasks, set <code>CANDOR_SERVER</code> to its cluster's address and <code>CANDOR_TOKEN</code> to an agent's token, and run:</p>
      <pre><code>candor agent</code></pre>
    @endif
  </section>
@else
  <section class="card">
    <h2>Where the room is <small>a task needs all of its room on one node; scattered room is free, but beside other tasks</small></h2>
    <div class="rooms">
      @for(FreeRoom room : page.rooms())
        <b>${room.resource()}</b>
        <div>
          @template.parts.stack(room.parts())
          @template.parts.counts(room.parts())
        </div>
        <span>@if(room.free() == 0)none is free@else<b>${Text.amount(room.resource(), room.free())}</b> free<small>at most ${Text.amount(room.resource(), room.largest())} on one node</small>@endif</span>
      @endfor
    </div>
    @if(page.resourceCount() > NodeMap.MOST_RESOURCES)<small>These are ${page.rooms().size()} of ${Text.number(page.resourceCount())} resources; a node's page has its own.</small>@endif
  </section>
  @if(visit.parameter("from") != null)<p><a class="button" href="${visit.with("from", null)}">← The whole map</a></p>@endif
  @for(Map.Entry<String, List<NodeView>> group : page.groups().entrySet())
    <h2 class="group">${!group.getKey().isEmpty() ? group.getKey() : page.groups().size() == 1 ? "Map" : "no pool"} <small>${Text.count(group.getValue().size(), "node")}</small></h2>
    <div class="tiles">
      @for(NodeView node : group.getValue())@template.nodes.tile(node)@endfor
    </div>
  @endfor
  @if(page.groups().isEmpty())
    <section class="card">
      <h2>Map <small>a cell is a node, and fills from below; open a block to see its nodes</small>@template.parts.choices(visit, "resource", page.rooms().stream().map(FreeRoom::resource).toList(), page.resource())</h2>
      <p class="counts legend">
        @for(String room : List.of("held", "reserved", "scattered", "idle", "unavailable"))
          <span><svg class="swatch drawn" viewBox="0 0 8 8" aria-hidden="true"><path class="room-${room}" d="M4 0v8"/>@if(room.equals("reserved"))<path class="dots" d="M4 4h0"/>@endif</svg>${room}</span>
        @endfor
        <span>╲ draining or set aside</span><span>╳ down</span>
      </p>
      @for(Map.Entry<String, List<Block>> group : page.blocks().entrySet())
        @if(!group.getKey().isEmpty() || page.blocks().size() > 1)<h3>${group.getKey().isEmpty() ? "no pool" : Text.clip(group.getKey(), 100)}</h3>@endif
        <div class="blocks drawn">
          @for(Block block : group.getValue())
            <a href="${visit.here().with("from", block.from()).toString()}" title="${block.summary()}"><svg viewBox="${block.viewBox()}" aria-hidden="true"><path class="cells room-scattered" d="${block.cells()}"/><path class="room-idle" d="${block.idle()}"/><path class="room-unavailable" d="${block.unavailable()}"/><path class="room-held" d="${block.held()}"/><path class="room-reserved" d="${block.reserved()}"/><path class="dots" d="${block.dots()}"/><path class="crosses" d="${block.marks()}"/></svg><small>${block.label()}</small></a>
          @endfor
        </div>
      @endfor
    </section>
  @endif
@endif
@template.parts.pager(visit, page.beyond(), "First nodes", "More nodes")
`)
