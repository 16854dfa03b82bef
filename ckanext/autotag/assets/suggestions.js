// Suggests keywords while an editor types. One that is clicked goes into the form's own field.
ckan.module("autotag-suggestions", function ($) {
  "use strict";

  const PAUSE = 400;

  return {
    initialize: function () {
      const module = this, box = this.el, form = box.closest("form"), list = box.find("[role=group]");
      const tags = form.find("[name=tag_string]");
      if (!tags.length) return;
      tags.closest(".form-group").append(box);
      let timer, latest;

      // ckanext-fluent has a field for each language, such as title_translated-de.
      function typed(name) {
        const fields = form.find("[name=" + name + "], [name^=" + name + "_translated]");
        return fields.toArray().map(function (each) { return each.value; }).find(Boolean) || "";
      }

      function chosen() {
        return (tags.val() || "").split(",").map(function (each) { return each.trim(); }).filter(Boolean);
      }

      function show(suggestions) {
        list.empty().append(suggestions.map(function (each) {
          return $('<button type="button" class="autotag-chip">').attr("title", each.reasons.join("; "))
            .append($("<bdi>").text(each.keyword)).on("click", function () {
              // The button goes, so the keyboard's place passes to a neighbour.
              $(this).next().add($(this).prev()).last().trigger("focus");
              $(this).remove();
              tags.val(chosen().concat(each.keyword).join(",")).trigger("change.select2");
              box.prop("hidden", !list.children().length);
            });
        }));
        box.prop("hidden", !suggestions.length);
      }

      function ask() {
        const asked = latest = {
          id: box.attr("data-dataset"), title: typed("title"), notes: typed("notes"), keywords: chosen(),
          owner_org: form.find("[name=owner_org]").val() || "",
        };
        module.sandbox.client.call("POST", "autotag_keyword_suggest", asked, function (answer) {
          if (asked === latest) show(answer.result);
        }, $.noop);
      }

      form.on("input change", "[name^=title], [name^=notes], [name=owner_org], [name=tag_string]", function () {
        clearTimeout(timer);
        timer = setTimeout(ask, PAUSE);
      });
      if (typed("title")) ask();
    },
  };
});
