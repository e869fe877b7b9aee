@import dev.candor.model.api.NodeView
@import dev.candor.model.node.NodeState
@import dev.candor.model.resource.Quantities
@import dev.candor.web.nodes.NodePage
@import dev.candor.web.nodes.NodeRoom
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@import java.util.Objects
@param Visit visit
@param NodePage page
!{NodeView node = page.node();}
@template.parts.layout(visit = visit, title = "Node " + node.name(), section = "Nodes", body = @`
<header class="heading">
  <div>
    <h1><span class="id">Node</span> ${node.name()} <span id="state">@template.parts.tag(Badge.of(node.state()))</span></h1>
    <p>@template.parts.time(node.since()): ${node.message()}</p>
  </div>
  @if(visit.caller().isAdmin())
    <div class="actions">
      @if(node.state() != NodeState.UP)
        @template.parts.form(visit = visit, action = page.action("resume"), body = @`<button>Resume</button>`)
      @endif
      <button id="ask-drain" data-opens="drain">Drain…</button>
      <dialog id="drain" class="card" aria-label="Drain the node" data-keep>
        <h2>Drain ${node.name()}?</h2>
        <p>It gets no new tasks. Those that run may finish, unless you give a deadline.</p>
        @template.parts.form(visit = visit, action = page.action("drain"), body = @`
          <label>Deadline<input name="deadline" placeholder="none, or such as 30m" autocomplete="off" autofocus></label>
          <label>Reason<input name="reason" maxlength="200" autocomplete="off"></label>
          <button class="primary">Drain</button>
          <button type="button" data-closes>Leave it</button>
        `)
      </dialog>
    </div>
  @endif
</header>
@if(node.fault() != null)<p class="notice bad">It is out of service: ${node.fault()}</p>@endif
@template.nodes.windows(page.windows())
@if(node.reserved() != null)
  <p class="notice kept">Room is kept here for <a href="${Link.job(node.reserved().forJob())}">job ${node.reserved().forJob()}</a>, which is to start @template.parts.time(node.reserved().at()). @if(node.reserved().resources().isEmpty())It needs none of the room that is free now.@else${"Of the room that is free now, that keeps " + Quantities.words(node.reserved().resources())} from any task that could delay it.@endif</p>
@endif
<div class="columns">
  <div>
    <section class="card">
      <h2>Resources</h2>
      <div class="meters">
        @for(NodeRoom room : NodeRoom.leading(node, NodePage.RESOURCES))
          <span>${room.meter().resource()}</span>
          @template.parts.meter(room.meter(), room.reserved())
          <span>${room.words()}</span>
        @endfor
      </div>
      @if(node.resources().names().size() > NodePage.RESOURCES)<small>These are ${NodePage.RESOURCES} of its ${Text.number(node.resources().names().size())} resources.</small>@endif
    </section>
    <section class="card">
      <h2>The machine</h2>
      <dl>
        @if(node.cluster() != null)<dt>Cluster</dt><dd>${node.cluster()}</dd>@endif
        <dt>Address</dt><dd>${node.address()}</dd>
        <dt>Pool</dt><dd>${Objects.toString(node.pool(), "none")}</dd>
        <dt>Labels</dt><dd>${node.labels().isEmpty() ? "none" : Text.pairs(node.labels())}</dd>
        <dt>Containers</dt><dd>${Objects.toString(node.containerRuntime(), "no runtime")}</dd>
        @if(node.drainDeadline() != null)<dt>Drain deadline</dt><dd>@template.parts.time(node.drainDeadline())</dd>@endif
        @if(node.drainReason() != null)<dt>Drained for</dt><dd>${node.drainReason()}</dd>@endif
        @for(String lack : node.notEnforced())<dt>Not enforced</dt><dd>${lack}</dd>@endfor
      </dl>
    </section>
  </div>
  <section class="card">
    <h2>What runs here <small>${Text.count(node.running(), "task")}</small></h2>
    @if(page.jobs().items().isEmpty())<p class="soft">Nothing.</p>@endif
    @template.parts.holders(page.jobs().items(), node.drainDeadline())
    @template.parts.pager(visit, page.jobs().next())
  </section>
</div>
@template.nodes.history(page)
`)
