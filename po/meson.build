import('i18n').gettext('mpiviz', preset: 'glib', args: ['--keyword=ngettext:1,2', '--add-location=file'])
