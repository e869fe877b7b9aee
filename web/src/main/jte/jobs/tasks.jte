@import dev.candor.model.api.AttemptView
@import dev.candor.web.jobs.JobList
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.TaskMap
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@param Visit visit
@param JobPage page
!{boolean owns = visit.owns(page.job());}
@if(page.job().tasks().total() > 1 && !page.rows().isEmpty())
  <section id="tasks" class="card">
    <h2>Tasks <small>@template.parts.counts(JobList.tasks(page.job()))</small></h2>
    @if(page.tasks().cells().isEmpty())
      <p class="soft">No map is drawn for more than ${Text.number(TaskMap.MOST_CELLS)} tasks or ${Text.number(TaskMap.MOST_ATTEMPTS)} attempts.</p>
    @else
      <div class="task-map" role="group" aria-label="Each task, by its latest attempt">
        @for(TaskMap.Cell cell : page.tasks().cells())
          !{AttemptView attempt = cell.latest();}
          @if(attempt != null && owns)<a class="${cell.tone().code()}" href="${JobPage.outputOf(visit, attempt)}" title="${cell.words()}"></a>@else<span class="${cell.tone().code()}" role="img" title="${cell.words()}"></span>@endif
        @endfor
      </div>
    @endif
    @if(owns)
      <form id="task-choice" class="filters" action="${Link.job(page.job().id())}#output" autocomplete="off" data-keep>
        <label>Task<input type="number" name="task" min="0" max="2147483647" required></label>
        <button>Show its output</button>
      </form>
    @endif
  </section>
@endif
