;;; killick for Eglot in Emacs 30. Put each major mode that you want in place of `python-base-mode'.
;;; Memory files and instruction files need the `markdown-mode' package; drafts do not.

(define-derived-mode killick-draft-mode text-mode "Draft"
  "A draft, or a page of changes.  It joins the project of the buffer that asked for it."
  (setq default-directory (buffer-local-value 'default-directory (window-buffer))))
(add-to-list 'auto-mode-alist '("/drafts/\\(draft\\|changes\\)-[0-9a-f]+\\.md\\'" . killick-draft-mode))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((python-base-mode markdown-mode killick-draft-mode) . ("killick" "lsp"))))
(add-hook 'python-base-mode-hook #'eglot-ensure)
(add-hook 'markdown-mode-hook #'eglot-ensure)

;; To keep the language's own server, `pip install rassumfrassum', and in place of ("killick" "lsp"):
;;   ("rass" "--" "pylsp" "--" "killick" "lsp")
;; Warnings, code actions and drafts then work, but hovers come from the first server only.

;; For settings:
;;   (setq-default eglot-workspace-configuration '(:killick (:inlayHints t)))
