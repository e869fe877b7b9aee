@import dev.candor.web.report.ReportPage
@import dev.candor.web.words.Text
@param int rows
@param int shown = ReportPage.ROWS
@param boolean inJson = true
@if(rows > shown)<small>And ${Text.number(rows - shown)} more${inJson ? ", which --json lists" : ""}.</small>@endif
