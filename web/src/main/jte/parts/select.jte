@import dev.candor.web.visit.Visit
@import java.util.List
@param Visit visit
@param String name
@param String label
@param List<String> choices
<label>${label}<select name="${name}">
  <option value="">any</option>
  @for(String choice : choices)
    <option value="${choice}" selected="${choice.equals(visit.parameter(name))}">${choice.replace(",", ", ")}</option>
  @endfor
</select></label>
