@import dev.candor.model.api.PreemptionTotals
@import dev.candor.web.words.Text
@import java.util.List
@param String title
@param List<PreemptionTotals.Total> totals
<section class="card">
  <h2>${title}</h2>
  <ul class="entries">
    @for(PreemptionTotals.Total total : totals)
      <li><b>${total.name()}</b><span>${Text.count(total.attempts(), "attempt")}</span><small>Taken: ${total.taken().toString()}<br>Work lost: ${total.lost().toString()}</small></li>
    @endfor
  </ul>
</section>
