@import dev.candor.model.api.PreemptionTotals
@import dev.candor.web.preemptions.Receipts
@import dev.candor.web.words.Text
@import java.util.List
@param String id
@param String title
@param List<PreemptionTotals.Total> totals
<section id="${id}" class="card">
  <h2>${title}</h2>
  <ul class="entries">
    @for(PreemptionTotals.Total total : totals.stream().limit(Receipts.MOST_ROWS).toList())
      <li><b>${total.name()}</b><span>${Text.count(total.attempts(), "attempt")}</span><small>Taken: ${Text.amounts(total.taken())}<br>Work lost: ${total.lost().toString()}</small></li>
    @endfor
  </ul>
  @if(totals.size() > Receipts.MOST_ROWS)<small>These are the ${Receipts.MOST_ROWS} with the most work lost, out of ${Text.number(totals.size())}.</small>@endif
</section>
