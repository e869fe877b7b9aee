@import dev.candor.model.api.ClusterView
@import dev.candor.model.resource.Quantities
@import dev.candor.model.waste.WasteView
@import dev.candor.web.visit.Visit
@import dev.candor.web.waste.WastePage
@import dev.candor.web.words.Text
@param Visit visit
@param WastePage page
!{WasteView waste = page.waste(); boolean now = page.period().equals(WastePage.NOW);}
@template.parts.layout(visit = visit, title = "Waste", section = "Waste", live = now, body = @`
<header class="heading">
  <div>
    <h1>Waste</h1>
    <p>What ${now ? "the running tasks hold and do" : "tasks held and did"} not need.@if(waste != null && !waste.jobs().isEmpty()) In all: ${waste.wasted().toString()}@endif</p>
  </div>
  @template.parts.choices(visit, "period", WastePage.PERIODS, page.period())
</header>
<form id="filters" class="filters" role="search" action="/waste" autocomplete="off" data-keep>
  @template.parts.field(visit, "queue", "Queue")
  @template.parts.field(visit, "user", "User")
  @template.parts.hidden(visit.passing("period", "cluster"))
  <button>Filter</button>
</form>
@if(!page.clusters().isEmpty())
  <section class="card">
    <h2>Each cluster has a report of its own</h2>
    <p class="list">@for(ClusterView cluster : page.clusters())<a href="${visit.with("cluster", cluster.name())}">${cluster.name()}</a>@endfor</p>
  </section>
@elseif(waste == null)
  <p class="card soft">${Text.sentence(page.refusal())}</p>
@else
  @if(waste.unmeasured() > 0)<p class="notice">The use of ${Text.number(waste.unmeasured())} of ${Text.count(waste.attempts(), "attempt")} was not measured, so this says nothing of ${waste.unmeasured() == 1 ? "it" : "them"}.</p>@endif
  @if(waste.jobs().isEmpty())
    <p class="card soft">@template.parts.doubt(visit, waste.attempts() > 0 ? "No measured job could have asked for a quarter less." : now ? "No task is running." : "No task ran in this period.")</p>
  @else
    <section id="jobs" class="card">
      <h2>Jobs that could ask for less <small>those that waste most come first</small></h2>
      <table>
        <thead><tr><th>Job</th><th>Each task held</th><th>Used</th><th>Would do</th><th>Wasted in all</th></tr></thead>
        @for(WasteView.JobWaste job : waste.jobs().stream().limit(WastePage.ROWS).toList())
          <tr>
            <td>@template.parts.job(job.job(), job.name())<small>${job.user()} in ${job.queue()}, ${Text.count(job.attempts(), "attempt")}</small></td>
            <td class="row stacked" data-label="held">@for(String name : WastePage.oversized(job))<span>${Quantities.words(name, job.held().get(name))}</span>@endfor</td>
            <td class="row stacked" data-label="used">@for(String name : WastePage.oversized(job))<span>${Quantities.words(name, job.used().get(name))}</span>@endfor
              @if(job.gpuIdleSeconds() != null && job.gpuIdleSeconds() >= 1)<small>its GPUs have been idle for ${Text.seconds(Math.floor(job.gpuIdleSeconds()))}</small>@endif
            </td>
            <td class="row stacked" data-label="would do">@for(String name : WastePage.oversized(job))<b>${Quantities.words(name, job.enough().get(name))}</b>@endfor</td>
            <td class="row" data-label="wasted">${job.wasted().toString()}</td>
          </tr>
        @endfor
      </table>
      <small>@if(waste.jobs().size() > WastePage.ROWS)These are the first ${WastePage.ROWS}; <code>candor waste --csv</code> has more. @endif<b>Used</b> is the most of any attempt: CPUs and GPUs on average, and memory at its peak. A task that works in bursts would run longer on fewer CPUs, and one that has just started may need more later.</small>
    </section>
    <section id="users" class="card">
      <h2>By user</h2>
      <ul class="entries">
        @for(WasteView.UserWaste user : waste.users().stream().limit(WastePage.ROWS).toList())
          <li><a href="${visit.with("user", user.user())}">${user.user()}</a><span>${Text.count(user.jobs(), "job")}</span><small>${user.wasted().toString()}</small></li>
        @endfor
      </ul>
      @if(waste.users().size() > WastePage.ROWS)<small>These are the ${WastePage.ROWS} who waste most.</small>@endif
    </section>
  @endif
@endif
`)
