@import dev.candor.model.api.JobView
@import dev.candor.web.jobs.JobList
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param Visit visit
@param JobList page
@template.parts.layout(visit = visit, title = "Jobs", section = "Jobs", body = @`
<header class="heading">
  <h1>Jobs</h1>
  <a class="button" href="${visit.with("user", visit.caller().user())}">My jobs</a>
</header>
@if(page.jobs().isEmpty() && !page.filtered())
  @template.parts.start(true)
@else
  <form id="filters" class="filters" role="search" action="/jobs" autocomplete="off" data-keep>
    @template.parts.field(visit, "name", "Search", "part of a name, or #id")
    @template.parts.select(visit, "state", "State", JobList.STATES)
    @template.parts.select(visit, "reason", "Waits for", JobList.REASONS)
    @template.parts.field(visit, "user", "User")
    @template.parts.field(visit, "queue", "Queue")
    @template.parts.hidden(visit.passing("cluster"))
    <button>Filter</button>
  </form>
  @if(JobList.isId(visit.parameter("name")))
    <p class="notice">This searches names. <a href="${Link.job(visit.parameter("name"))}">Open job ${visit.parameter("name")}</a></p>
  @endif
  <section class="card">
    @if(page.jobs().isEmpty())
      <p class="soft" data-onward="${page.brokeOff() ? visit.with("cursor", page.next()) : null}">@if(page.refusal() != null)${Text.sentence(page.refusal())}@else@template.parts.doubt(visit, page.brokeOff() ? "Nothing so far; searching older jobs…" : visit.parameter("cursor") == null ? "No job matches." : "The search has reached the oldest job, and found no more.")@endif <a href="/jobs">Clear the filters</a></p>
    @else
      <table class="jobs">
        <thead><tr><th>Job</th><th>State</th><th>Why</th><th>Owner</th><th>Tasks</th><th class="number">Submitted</th></tr></thead>
        @for(JobView job : page.jobs())
          <tr id="job-${job.id()}">
            <td>@template.parts.job(job.id(), job.name())<small>${JobList.request(job)}</small></td>
            <td>@template.parts.tag(Badge.of(job.state()))</td>
            <td class="row">
              @if(job.waiting() != null)
                @template.parts.tag(Badge.of(job.waiting().reason()))
                <small>@template.parts.prose(job.waiting().message(), Text.named(job))</small>
              @elseif(job.message() != null)
                <small>@template.parts.prose(job.message(), Text.named(job))</small>
              @endif
            </td>
            <td class="owner"><a href="${visit.with("user", job.user())}">${job.user()}</a><small><a href="${visit.with("queue", job.queue())}">${job.queue()}</a></small></td>
            <td class="tasks">
              @if(job.tasks().total() == 1)
                <small>1 task</small>
              @else
                @template.parts.stack(JobList.tasks(job))
                <small>${Text.number(job.tasks().succeeded())} of ${Text.number(job.tasks().total())} succeeded</small>
              @endif
            </td>
            <td class="number soft">@template.parts.time(job.submittedAt())</td>
          </tr>
        @endfor
      </table>
    @endif
  </section>
  @template.parts.pager(visit, page.next(), "Newest", page.brokeOff() ? "Search older jobs" : "Older")
@endif
`)
