@import dev.candor.web.visit.Visit
@import gg.jte.Content
@param Visit visit
@param String action
@param String back = null
@param String meaning = ""
@param Content body
<%-- An update replaces a form whose id differs, so that a button with the focus never comes to mean something else. --%>
<form id="${Visit.formId(action + meaning)}" method="post" action="${action}" data-action="${action.equals("/logout") ? null : "true"}" data-keep>
  <input type="hidden" name="guard" value="${visit.guard()}">
  <input type="hidden" name="back" value="${back == null ? visit.here().toString() : back}">
  ${body}
  <p class="refusal" role="alert"></p>
</form>
