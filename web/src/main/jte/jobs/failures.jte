@import dev.candor.model.api.AttemptView
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.TaskMap
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@param Visit visit
@param JobPage page
!{TaskMap tasks = page.tasks(); boolean owns = visit.owns(page.job());}
@if(!tasks.failures().isEmpty())
  <section id="failures" class="card">
    <h2>What went wrong <small>by each task's latest attempt${tasks.isCut() ? ", among the first " + Text.number(TaskMap.MOST_ATTEMPTS) : ""}</small></h2>
    <ul class="entries">
      @for(TaskMap.Failure failure : tasks.failures().stream().limit(TaskMap.MOST_FAILURES).toList())
        !{AttemptView first = failure.attempts().getFirst();}
        <li>
          <span>@template.parts.tag(Badge.of(first.termination())) ${failure.words()}</span>
          <span>${Text.count(failure.attempts().size(), "task")}</span>
          <small class="list">
            @for(AttemptView attempt : failure.named())
              <span>@if(owns)<a href="${JobPage.outputOf(visit, attempt)}">task ${attempt.task()}</a>@else${"task " + attempt.task()}@endif on <a href="${Link.node(attempt.node(), Link.clusterOf(page.job().id()))}">${Text.clip(attempt.node(), 30)}</a></span>
            @endfor
            @if(failure.unnamed() > 0)<span>and ${Text.number(failure.unnamed())} more</span>@endif
          </small>
        </li>
      @endfor
    </ul>
    @if(tasks.failures().size() > TaskMap.MOST_FAILURES)<small>These are the ${TaskMap.MOST_FAILURES} commonest of ${Text.number(tasks.failures().size())} ways in which tasks failed.</small>@endif
    !{AttemptView leading = tasks.leading().orElseThrow(); String words = TaskMap.lastWords(leading);}
    @if(!words.isBlank())
      <h3>The last words of task ${leading.task()}, attempt ${leading.attempt()}</h3>
      <pre class="last-words" tabindex="0">${words}</pre>
    @endif
  </section>
@endif
