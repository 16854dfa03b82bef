// Lets a bare key do what its access key does, which browsers offer only with modifiers.
ckan.module("autotag-keys", function () {
  "use strict";

  return {
    initialize: function () {
      const root = this.el[0];
      document.addEventListener("keydown", function (event) {
        if (event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
        if (event.target.matches("select") && event.key === "Enter" && root.contains(event.target)) {
          event.preventDefault();
          event.target.form.requestSubmit();
        }
        if (event.target.matches("input, select, textarea")) return;
        const control = Array.from(root.querySelectorAll("[accesskey]")).find(function (each) {
          return each.accessKey === event.key.toLowerCase();
        });
        if (!control) return;
        event.preventDefault();
        if (control.matches("select")) control.focus();
        else control.click();
      });
    },
  };
});
