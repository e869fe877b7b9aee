@import dev.candor.model.api.JobView
@import dev.candor.model.job.JobState
@import dev.candor.model.task.TaskList
@import dev.candor.web.jobs.JobList
@import dev.candor.web.jobs.JobPage
@import dev.candor.web.jobs.TaskMap
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@import java.util.Map
@param Visit visit
@param JobPage page
!{JobView job = page.job(); Map<String, TaskList> members = page.tasks().members();}
@if(job.tasks().total() > 1 && !page.rows().isEmpty())
  !{TaskMap map = page.map();}
  <section id="tasks" class="card">
    <h2>Tasks <small>@template.parts.counts(JobList.tasks(job))</small></h2>
    <div class="task-map" role="group" aria-label="The tasks, by state">
      @for(TaskMap.Cell cell : map.cells())
        @if(cell.task() != null)<a class="${cell.tone().code()}" href="${page.linkTo(visit, cell.task(), null)}" title="${cell.words()}"></a>@else<span class="${cell.tone().code()}" role="img" title="${cell.words()}"></span>@endif
      @endfor
    </div>
    @if(map.tasksPerCell() > 1)<small>Each cell stands for ${Text.count(map.tasksPerCell(), "task")}, and shows a failure if any of them has one.</small>@endif
    <form id="task-choice" class="filters" action="${Link.job(job.id())}#${visit.owns(job) ? "output" : "over-time"}" autocomplete="off" data-keep>
      <label>Task<input type="number" name="task" min="0" max="${TaskList.HIGHEST}" required></label>
      <button>Show its ${visit.owns(job) ? "output" : "use"}</button>
    </form>
  </section>
@endif
@if(!members.isEmpty())
  <section id="members" class="card">
    <h2>Where its members ${page.tasks().in(JobState.RUNNING).isEmpty() ? "last ran" : "are"} <small>${Text.count(members.size(), "node")}</small></h2>
    <ul class="members">
      @for(Map.Entry<String, TaskList> node : members.entrySet().stream().limit(JobPage.MEMBER_NODES).toList())
        <li><a href="${Link.node(node.getKey(), Link.clusterOf(job.id()))}">${Text.clip(node.getKey(), 60)}</a><small>${node.getValue().words()}</small></li>
      @endfor
    </ul>
    @if(members.size() > JobPage.MEMBER_NODES)<small>These are the nodes of its first members, ${JobPage.MEMBER_NODES} out of ${Text.number(members.size())}.</small>@endif
  </section>
@endif
