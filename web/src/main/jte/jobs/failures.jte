@import dev.candor.model.api.AttemptView
@import dev.candor.model.api.JobView
@import dev.candor.model.history.TasksView
@import dev.candor.web.jobs.Failures
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@import java.util.List
@param Visit visit
@param JobPage page
!{List<TasksView.Failure> failures = page.tasks().failures(); JobView job = page.job(); boolean retries = visit.owns(job) && page.canRunAgain() && !job.gang() && job.tasks().total() > 1;}
@if(!failures.isEmpty())
  <section id="failures" class="card">
    <h2>What went wrong <small>by each task's latest attempt</small></h2>
    <ul class="entries failures">
      @for(TasksView.Failure failure : failures.stream().limit(Failures.MOST_GROUPS).toList())
        !{AttemptView example = failure.example(); int count = failure.tasks().size();}
        <li>
          <span>@template.parts.tag(Badge.of(example.termination())) ${Failures.message(failure)}</span>
          <span>${Text.count(count, "task")}${!failure.waiting() ? "" : count == 1 ? ", which waits to run again" : ", which wait to run again"}</span>
          <small class="list">
            @for(int task : failure.tasks().numbers().limit(Failures.MOST_NAMED).toArray())<a href="${page.linkTo(visit, task, null)}">task ${task}</a>@endfor
            @if(count > Failures.MOST_NAMED)<span>and ${Text.number(count - Failures.MOST_NAMED)} more</span>@endif
            <span>on ${Failures.nodes(failure)}</span>
          </small>
          @if(example.verdict() != null)<small>${Text.sentence(count == 1 ? example.verdict().words() : "for task " + example.task() + ", " + example.verdict().words())}</small>@endif
          @if(retries && !failure.waiting())
            @if(!Failures.canBeNamed(failure.tasks()))
              <small>They are too scattered to name here. Once the job has ended, <code>candor retry ${job.id()}</code> retries all that did not succeed.</small>
            @elseif(job.inheritEnv())
              <small>To retry ${count == 1 ? "it" : "them"}, from ${job.user()}'s shell: <code>candor retry ${job.id()} --task ${failure.tasks().toString()}</code></small>
            @else
              @template.parts.form(visit = visit, action = Link.job(job.id()) + "/retry", meaning = failure.tasks().toString(), body = @`
                <button name="task" value="${failure.tasks().toString()}">Retry ${count == 1 ? "task " + example.task() : "these " + Text.count(count, "task")} as a new job</button>
              `)
            @endif
          @endif
        </li>
      @endfor
    </ul>
    @if(failures.size() > Failures.MOST_GROUPS)<small>These are the first ${Failures.MOST_GROUPS} of ${Text.number(failures.size())} ways in which tasks failed.</small>@endif
    !{AttemptView leading = failures.getFirst().example(); String words = Failures.lastWords(leading);}
    @if(!words.isBlank())
      <h3>The last words of task ${leading.task()}, attempt ${leading.attempt()}</h3>
      <pre class="last-words" tabindex="0">${words}</pre>
    @endif
  </section>
@endif
