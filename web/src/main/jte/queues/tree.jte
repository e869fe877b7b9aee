@import dev.candor.model.api.QueueView
@import dev.candor.model.api.StandingView
@import dev.candor.web.draw.Scale
@import dev.candor.web.jobs.JobList
@import dev.candor.web.queues.QueueTree
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Text
@import dev.candor.model.text.Words
@param Visit visit
@param QueueTree page
@template.parts.layout(visit = visit, title = "Queues", section = "Queues", body = @`
<header class="heading">
  <div>
    <h1>${visit.parameter("queue") == null ? "Queues" : "Queue " + visit.parameter("queue")}</h1>
    <p>A queue may use idle room beyond its guarantee. That part is borrowed, and preemption may take it back.</p>
  </div>
  @if(visit.parameter("queue") != null)<a class="button" href="${visit.with("queue", null)}">All queues</a>@endif
</header>
<section class="card">
  @if(page.rows().isEmpty())
    <p class="soft">There is no such queue.</p>
  @else
    <table class="queues">
      <thead><tr>
        <th>Queue</th><th>Jobs</th>
        @for(String resource : page.resources())<th>${resource}</th>@endfor
        <th class="number">Standing</th>
      </tr></thead>
      @for(QueueTree.Row row : page.rows())
        !{QueueView queue = row.queue();}
        <tr>
          <th scope="row" class="depth-${row.depth()}">
            <a href="${Link.queue(queue.name(), queue.cluster())}" title="${queue.name()}">${page.showsParentOf(queue) ? row.shortName() : queue.name()}</a>@if(queue.cluster() != null) <span class="id">on ${queue.cluster()}</span>@endif
            @if(queue.overLimit())<span class="tag bad">over its limit</span>@endif
            <small>${row.terms()}</small>
          </th>
          <td class="tight">
            <a href="${row.jobs("running")}">${Text.number(queue.runningJobs())} running</a>
            <small><a href="${row.jobs(JobList.LIVE)}">${Text.number(queue.waitingJobs())} waiting</a></small>
          </td>
          @for(QueueTree.Share share : row.shares())
            <td class="row share">@template.queues.share(share)</td>
          @endfor
          <td class="number" data-label="standing">${Text.decimal(queue.standing())}</td>
        </tr>
      @endfor
    </table>
    @if(!page.resources().isEmpty())
      <p class="counts legend">
        <span><svg class="swatch" aria-hidden="true"><rect class="busy"/></svg>held</span>
        <span><svg class="swatch" aria-hidden="true"><rect class="wait"/></svg>borrowed</span>
        <span><svg class="swatch marks" aria-hidden="true"><rect class="guarantee" width="100%"/></svg>guarantee</span>
        <span><svg class="swatch marks" aria-hidden="true"><rect class="limit" x="40%"/></svg>limit</span>
        @if(!page.otherResources().isEmpty())<span>Without a column: ${Words.list(page.otherResources())}.</span>@endif
        <span>A whole bar is the whole ${visit.api().isRouter() && visit.parameter("cluster") == null ? "federation" : "cluster"}.</span>
      </p>
    @endif
  @endif
</section>
@template.parts.pager(visit, page.next())
@template.queues.budgets(page.budgets(), page.budgetCount())
@if(!page.holders().isEmpty())
  <section id="holders" class="card">
    <h2>Who holds most <small>in all these queues together, as a part of the resource that they hold most of</small></h2>
    <ul class="entries">
      @for(QueueTree.Holder holder : page.holders().stream().limit(QueueTree.HOLDERS).toList())
        <li><span><a href="${Link.user(holder.user())}">${holder.user()}</a> <span class="soft">holds ${Text.amounts(holder.held())}</span></span><span>${Text.percent(holder.share())}</span></li>
      @endfor
    </ul>
    @if(page.holders().size() > QueueTree.HOLDERS)<small>These are ${QueueTree.HOLDERS} out of ${Text.number(page.holders().size())}.</small>@endif
  </section>
@endif
<section id="standings" class="card">
  <h2>How users stand <small>a standing is the share of the cluster held now, plus that held lately on average; in a queue, the lowest goes first</small></h2>
  @if(page.userCount() > page.users().size() || visit.parameter("user") != null)
    <form id="filters" class="filters" role="search" action="/queues" autocomplete="off" data-keep>
      @template.parts.field(visit, "user", "User")
      @template.parts.hidden(visit.passing("queue", "cluster"))
      <button>Find</button>
    </form>
  @endif
  @if(page.users().isEmpty())
    <p class="soft">Nobody has had a job here.</p>
  @else
    !{Scale scale = new Scale(page.users().getFirst().standing());}
    <table>
      <thead><tr><th>User</th><th>Queue</th><th>Holds</th><th>Jobs</th><th class="number">Share now</th><th class="number">Standing</th><th><span class="unseen">Bar</span></th></tr></thead>
      @for(StandingView user : page.users())
        <tr>
          <td><a href="${Link.user(user.user())}">${user.user()}</a></td>
          <td>${user.queue()}${user.cluster() == null ? "" : " on " + user.cluster()}</td>
          <td class="row soft">${Text.amounts(user.used())}</td>
          <td class="soft">${user.liveJobs() == 0 ? "none" : Text.number(user.runningJobs()) + " of " + Text.number(user.liveJobs()) + " running"}</td>
          <td class="number" data-label="share now">${Text.decimal(user.share())}</td>
          <td class="number" data-label="standing"><b>${Text.decimal(user.standing())}</b></td>
          <td class="bar"><svg class="stack" aria-hidden="true"><rect class="busy" width="${scale.visible(user.standing())}"/></svg></td>
        </tr>
      @endfor
    </table>
    @if(page.userCount() > page.users().size())<small>These ${page.users().size()} have had the most, out of ${Text.number(page.userCount())}.</small>@endif
  @endif
</section>
`)
