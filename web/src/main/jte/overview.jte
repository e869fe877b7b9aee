@import dev.candor.model.history.ActivityView
@import dev.candor.model.api.JobView
@import dev.candor.model.api.ReceiptView
@import dev.candor.web.draw.Scale
@import dev.candor.web.overview.Overview
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@import java.util.Objects
@import dev.candor.model.node.NodeState
@import java.util.List
@param Visit visit
@param Overview page
!{Link jobs = visit.passing("cluster").at("/jobs");}
@template.parts.layout(visit = visit, title = "Overview", section = "Overview", body = @`
<header class="heading">
  <div>
    <h1>Overview</h1>
    <p><a href="${jobs.with("state", "running").toString()}">${Text.count(page.load().runningJobs(), "job")} running</a> · <a href="${jobs.at("/nodes").toString()}">${Text.count(page.load().nodes(), "node")}</a></p>
  </div>
  @if(!page.uses().isEmpty())
    @template.parts.choices(visit, "period", Overview.PERIODS, page.period())
  @endif
</header>
@for(NodeState state : List.of(NodeState.DOWN, NodeState.DRAINING))
  !{int count = page.nodes().getOrDefault(state, 0);}
  @if(count > 0)
    <p class="notice outage ${state == NodeState.DOWN ? "bad" : "wait"}"><a href="${jobs.at("/nodes").with("state", state.code()).toString()}">${Text.number(count)} of ${Text.count(page.load().nodes(), "node")} ${count == 1 ? "is" : "are"} ${state.code()}</a>, and ${count == 1 ? "takes" : "take"} no new work.</p>
  @endif
@endfor
@if(page.setAside() > 0)
  <p class="notice outage kept"><a href="${jobs.at("/nodes").toString()}">${Text.number(page.setAside())} of ${Text.count(page.load().nodes(), "node")} ${page.setAside() == 1 ? "is" : "are"} set aside</a> by a window.</p>
@endif
@if(!page.anyJob())
  @template.parts.start(page.load().nodes() > 0)
@endif
@if(!page.uses().isEmpty() || page.anyJob())
  <div class="figures">
    @for(Overview.Use use : page.uses())
      <section class="card">
        <h2>${use.now().resource()}</h2>
        <p class="figure"><b>${use.now().percent()}</b> ${use.now().text()} held</p>
        @template.parts.chart(use.chart(), page.period() + " ago", "now")
      </section>
    @endfor
    <section class="card">
      <h2>waiting</h2>
      <p class="figure"><b>${Text.number(page.load().waitingJobs())}</b> ${page.load().waitingJobs() == 1 ? "job" : "jobs"}</p>
      @template.parts.chart(page.backlog(), page.period() + " ago", "now")
    </section>
  </div>
  @if(page.load().capacity().withoutZeros().names().size() > page.uses().size())<small>These are ${page.uses().size()} of ${Text.number(page.load().capacity().withoutZeros().names().size())} resources.</small>@endif
@endif
@if(page.anyJob())
  <section class="card">
    <h2>What waits, and why</h2>
    @if(page.waits().isEmpty())
      <p class="soft">No job is waiting.</p>
    @else
      !{Scale most = new Scale(page.waits().getFirst().jobs());}
      <table class="reasons">
        <thead class="unseen"><tr><th>Reason</th><th>Meaning</th><th>Jobs</th><th>Part</th><th>Queues</th></tr></thead>
        @for(Overview.Waiting waiting : page.waits())
          !{Badge badge = Badge.of(waiting.reason()); Link these = jobs.with("reason", badge.code());}
          <tr id="reason-${badge.code()}">
            <td>@template.parts.tag(badge)</td>
            <td class="row">${badge.words()}</td>
            <td class="number"><a href="${these.toString()}">${Text.count(waiting.jobs(), "job")}</a></td>
            <td class="bar"><svg class="stack" aria-hidden="true"><rect class="${badge.tone().code()}" width="${most.visible(waiting.jobs())}"/></svg></td>
            <td class="row list soft">
              @for(ActivityView.Waiting queue : waiting.queues().stream().limit(3).toList())
                <a href="${these.with("queue", queue.queue()).toString()}">${Text.number(queue.jobs())} in ${queue.queue()}</a>
              @endfor
              @if(waiting.queues().size() > 3)<span>${Text.count(waiting.queues().size() - 3, "more queue")}</span>@endif
            </td>
          </tr>
        @endfor
      </table>
    @endif
  </section>
  <div class="columns">
    <section id="failures" class="card">
      <h2>Recent failures <a href="${jobs.with("state", "failed").toString()}">All failures</a></h2>
      @if(page.failures().isEmpty())<p class="soft">No job has failed.</p>@endif
      <ul class="entries">
        @for(JobView job : page.failures())
          <li id="failed-${job.id()}">
            <span>@template.parts.job(job.id(), job.name())</span>
            <span>@template.parts.time(job.endedAt())</span>
            <small>${job.user()} in ${job.queue()}: @template.parts.prose(Objects.toString(job.message(), "failed"), Text.named(job))</small>
          </li>
        @endfor
      </ul>
    </section>
    <section id="receipts" class="card">
      <h2>Recent preemptions <a href="${jobs.at("/preemptions").toString()}">All receipts</a></h2>
      @if(page.receipts().isEmpty())<p class="soft">No task has been stopped for another.</p>@endif
      <ul class="entries">
        @for(ReceiptView receipt : page.receipts())
          <li>
            <span><a href="${Link.job(receipt.job())}">Job ${receipt.job()}</a>, task ${receipt.task()}, gave way to <a href="${Link.job(receipt.forJob())}">job ${receipt.forJob()}</a> @template.parts.tag(Badge.of(receipt.rule()))</span>
            <span>@template.parts.time(receipt.at())</span>
            <small>${receipt.user()} in ${receipt.queue()} lost ${receipt.lost().toString()}</small>
          </li>
        @endfor
      </ul>
    </section>
  </div>
@endif
`)
