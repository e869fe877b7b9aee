@import dev.candor.model.api.AttemptView
@import dev.candor.model.history.NodeHistory
@import dev.candor.web.nodes.NodePage
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@param NodePage page
!{NodeHistory history = page.history();}
<div class="columns">
  <div>
    <section id="health" class="card">
      <h2>Health @if(!history.attempts().isEmpty())<small>how its latest ${history.attempts().size() == 1 ? "attempt" : Text.count(history.attempts().size(), "attempt")} fared</small>@endif</h2>
      @if(history.attempts().isEmpty())<p class="soft">No task has run here.</p>@else@template.parts.breakdown(page.outcomes())@endif
    </section>
    <section id="changes" class="card">
      <h2>History @if(history.changes().size() == NodePage.HISTORY)<small>the latest ${NodePage.HISTORY} changes</small>@endif</h2>
      <ul class="entries">
        @for(NodeHistory.NodeEvent change : history.changes())
          <li><span>@if(change.state() != null)@template.parts.tag(Badge.of(change.state())) @endif${change.message()}</span><span>@template.parts.time(change.at())</span></li>
        @endfor
      </ul>
    </section>
  </div>
  <section id="failures" class="card">
    <h2>Failures here, and whose fault they were @if(history.failures().size() == NodePage.HISTORY)<small>the latest ${NodePage.HISTORY}</small>@endif</h2>
    @if(history.failures().isEmpty())<p class="soft">No task has failed here.</p>@endif
    <ul class="entries">
      @for(AttemptView failure : history.failures())
        <li>
          <span><a href="${Link.to(Link.job(page.jobOf(failure))).with("task", failure.task()).with("attempt", failure.attempt()).toString()}">job ${page.jobOf(failure)}, task ${failure.task()}</a> @template.parts.tag(Badge.of(failure.termination()))</span>
          <span>@template.parts.time(failure.endedAt())</span>
          @if(failure.verdict() != null)<small>${Text.sentence(failure.verdict().words())}</small>@endif
        </li>
      @endfor
    </ul>
  </section>
</div>
