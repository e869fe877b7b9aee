@import dev.candor.model.budget.Allotment
@import dev.candor.model.budget.BudgetView
@import dev.candor.web.words.Text
@import java.math.RoundingMode
@import java.util.List
@param List<BudgetView> budgets
@param int count
@if(count > 0)
  <section id="budgets" class="card">
    <h2>Budgets <small>a task's whole time limit is held while it runs, and what it does not use comes back</small></h2>
    <table>
      <thead><tr><th>Whose</th><th>Budget</th><th class="number">Spent</th><th class="number">Held</th><th class="number">Left</th><th>Renews</th><th>Runs out</th></tr></thead>
      @for(BudgetView budget : budgets)
        @for(String resource : budget.total().amounts().keySet())
          <tr>
            <th scope="row">${budget.owner()}</th>
            <td class="row">${Allotment.words(resource, budget.total().get(resource), RoundingMode.HALF_UP)} ${budget.per().words()}</td>
            <td class="number" data-label="spent">${Allotment.figure(resource, budget.spent().get(resource), RoundingMode.HALF_UP)}</td>
            <td class="number" data-label="held">${Allotment.figure(resource, budget.held().get(resource), RoundingMode.HALF_UP)}</td>
            <td class="number" data-label="left"><b>${Allotment.figure(resource, budget.left().get(resource), RoundingMode.FLOOR)}</b></td>
            <td class="soft" data-label="renews">@if(budget.renewsAt() == null)never@else@template.parts.time(budget.renewsAt())@endif</td>
            <td class="soft" data-label="runs out">@if(budget.runsOutAt() == null)not at this rate@else@template.parts.time(budget.runsOutAt())@endif</td>
          </tr>
        @endfor
      @endfor
    </table>
    @if(count > budgets.size())<small>These ${budgets.size()} are nearest to running out, of ${Text.number(count)}.</small>@endif
  </section>
@endif
