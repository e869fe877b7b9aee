@import dev.candor.model.api.ReceiptView
@import dev.candor.web.draw.Scale
@import dev.candor.web.preemptions.Receipts
@import dev.candor.web.visit.Visit
@import dev.candor.web.words.Link
@import dev.candor.web.words.Badge
@import dev.candor.web.words.Text
@param Visit visit
@param Receipts page
@template.parts.layout(visit = visit, title = "Preemptions", section = "Preemptions", body = @`
<header class="heading">
  <div>
    <h1>Preemptions</h1>
    @if(page.totals() != null)
      <p>${Text.count(page.totals().all().attempts(), "attempt")} ${page.totals().all().attempts() == 1 ? "was" : "were"} stopped for other jobs, and lost ${page.totals().all().lost().toString()}</p>
    @endif
  </div>
  @template.parts.choices(visit, "period", Receipts.PERIODS, page.period())
</header>
<form id="filters" class="filters" role="search" action="/preemptions" autocomplete="off" data-keep>
  @template.parts.field(visit, "queue", "Queue, on either side")
  @template.parts.field(visit, "user", "User, on either side")
  @template.parts.hidden(visit.passing("period", "by", "cluster"))
  <button>Filter</button>
</form>
@if(page.totals() == null)
  <p class="card soft">@template.parts.doubt(visit, "There is no receipt in this period. One is written whenever a task is stopped to make room for another job.")</p>
@else
  <section id="flows" class="card">
    <h2>Who took how much from whom @if(page.counted() < page.totals().all().attempts())<small>in the latest ${Text.count(page.counted(), "receipt")}</small>@endif @template.parts.choices(visit, "by", Receipts.SIDES, page.by())</h2>
    !{Scale most = new Scale(page.part(page.flows().getFirst()));}
    <table>
      <thead><tr><th>Who</th><th class="number">Attempts</th><th><span class="unseen">Part of the work lost</span></th><th>Took</th><th>Work lost</th></tr></thead>
      @for(Receipts.Flow flow : page.flows().stream().limit(Receipts.MOST_ROWS).toList())
        <tr>
          <td><a href="${visit.with(page.by(), flow.gainer())}">${flow.gainer()}</a> <span class="soft">took from</span> <a href="${visit.with(page.by(), flow.loser())}">${flow.loser()}</a></td>
          <td class="number" data-label="attempts">${Text.number(flow.attempts())}</td>
          <td class="bar"><svg class="stack" aria-hidden="true"><rect class="moved" width="${most.visible(page.part(flow))}"/></svg></td>
          <td class="row" data-label="took">${Text.amounts(flow.taken())}</td>
          <td class="row" data-label="lost">${flow.lost().toString()}</td>
        </tr>
      @endfor
    </table>
    @if(page.flows().size() > Receipts.MOST_ROWS)<small>These are the ${Receipts.MOST_ROWS} pairs with the most work lost, out of ${Text.number(page.flows().size())}.</small>@endif
  </section>
  <div class="columns">
    @template.parts.totals("gained", "Who gained", page.gainers())
    @template.parts.totals("lost", "Who lost", page.losers())
  </div>
  <section id="receipts" class="card">
    <h2>Receipts</h2>
    <table>
      <thead><tr><th>When</th><th>Stopped</th><th>For</th><th>Rule</th><th>Node</th><th>Taken, and work lost</th></tr></thead>
      @for(ReceiptView receipt : page.receipts().items())
        <tr>
          <td class="tight soft">@template.parts.time(receipt.at())</td>
          <td><a href="${Link.job(receipt.job())}">job ${receipt.job()}</a>, task ${receipt.task()}<small>${receipt.user()} in ${receipt.queue()}</small></td>
          <td data-label="for"><a href="${Link.job(receipt.forJob())}">job ${receipt.forJob()}</a><small>${receipt.forUser()} in ${receipt.forQueue()}</small></td>
          <td>@template.parts.tag(Badge.of(receipt.rule()))<small>${receipt.termination().code()} after ${Text.seconds(receipt.ranSeconds())}</small></td>
          <td data-label="on"><a href="${Link.node(receipt.node(), Link.clusterOf(receipt.job()))}">${receipt.node()}</a></td>
          <td class="row">${Text.amounts(receipt.taken())}<small>${receipt.lost().toString()}</small></td>
        </tr>
      @endfor
    </table>
  </section>
  @template.parts.pager(visit, page.receipts().next(), "Newest", "Older")
@endif
`)
